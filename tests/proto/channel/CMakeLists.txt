trihit_add_test(channel_test SOURCES secrets_test.cc PRIVATE trihit::channel trihit::test_processes)
