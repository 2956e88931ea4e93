trihit_add_test(cli_test SOURCES check_test.cc plot_paths_test.cc plot_test.cc reports_test.cc
  PRIVATE trihit::check trihit::engine trihit::test_meshes trihit::cli)
