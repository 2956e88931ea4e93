trihit_add_test(cli_test SOURCES plot_paths_test.cc plot_test.cc reports_test.cc PRIVATE trihit::cli)
