trihit_add_library(test_processes
  SOURCES certificates.cc process.cc server_process.cc temp_dir.cc
  PRIVATE trihit::test_paths)
