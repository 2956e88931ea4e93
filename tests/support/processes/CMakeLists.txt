trihit_add_library(test_processes
  SOURCES certificates.cc process.cc server_process.cc sockets.cc temp_dir.cc
  PUBLIC trihit::model
  PRIVATE trihit::test_paths)

# It replaces operator new, so only the tests that need it link it.
trihit_add_library(test_allocations SOURCES allocation_hook.cc PRIVATE ${CMAKE_DL_LIBS})
