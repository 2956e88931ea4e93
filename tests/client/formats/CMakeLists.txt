find_package(PNG REQUIRED)

trihit_add_test(formats_test SOURCES encoding_test.cc hard_meshes_test.cc mesh_files_test.cc
  table_test.cc
  PRIVATE PNG::PNG trihit::formats trihit::readers trihit::test_processes fmt::fmt)
