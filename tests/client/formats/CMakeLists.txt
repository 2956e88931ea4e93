trihit_add_test(formats_test SOURCES encoding_test.cc mesh_files_test.cc table_test.cc
  PRIVATE trihit::formats trihit::readers trihit::test_processes fmt::fmt)
