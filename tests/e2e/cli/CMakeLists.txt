trihit_add_test(cli_e2e_test
  SOURCES check_test.cc meshes_test.cc queries_test.cc scenes_test.cc servers_test.cc
  PRIVATE trihit::client trihit::test_processes
  PROGRAMS trihit trihitd)
