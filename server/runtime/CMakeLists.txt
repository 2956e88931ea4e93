find_package(nlohmann_json REQUIRED)
find_package(spdlog REQUIRED)

trihit_add_library(runtime
  SOURCES log.cc memory_budget.cc task_pool.cc
  PUBLIC trihit::base fmt::fmt Threads::Threads
  PRIVATE nlohmann_json::nlohmann_json spdlog::spdlog)
