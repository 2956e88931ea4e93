trihit_add_test(daemon_test SOURCES settings_test.cc PRIVATE trihit::daemon trihit::test_processes)
