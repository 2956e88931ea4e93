trihit_add_test(formats_test SOURCES mesh_files_test.cc table_test.cc
  PRIVATE trihit::formats trihit::readers trihit::test_processes fmt::fmt)
