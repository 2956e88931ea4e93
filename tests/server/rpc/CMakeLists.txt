trihit_add_test(rpc_test SOURCES settings_test.cc PRIVATE trihit::rpc trihit::test_processes)
