find_package(nlohmann_json REQUIRED)

trihit_add_test(load_e2e_test
  SOURCES load_e2e_test.cc
  PRIVATE trihit::client trihit::formats trihit::test_processes nlohmann_json::nlohmann_json
  PROGRAMS trihitd trihit-load)
