trihit_add_test(client_test
  SOURCES client_test.cc fake_server.cc latency_forecast_test.cc replicas_test.cc
    scenes_test.cc spin_budget_test.cc
  PRIVATE trihit::client trihit::codec trihit::stubs trihit::test_allocations trihit::test_processes)
