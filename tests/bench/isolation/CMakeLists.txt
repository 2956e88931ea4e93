find_package(nlohmann_json REQUIRED)

trihit_add_program(bench_isolation SOURCES main.cc metrics_cost.cc neighbours.cc overload.cc support.cc
  PRIVATE trihit::bench_workload trihit::client trihit::test_processes fmt::fmt
    nlohmann_json::nlohmann_json)
add_dependencies(bench_isolation trihitd trihit-load)
