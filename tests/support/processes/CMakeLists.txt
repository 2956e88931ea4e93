trihit_add_library(test_processes
  SOURCES certificates.cc process.cc server_process.cc sockets.cc temp_dir.cc
  PUBLIC trihit::model
  PRIVATE trihit::test_paths)
