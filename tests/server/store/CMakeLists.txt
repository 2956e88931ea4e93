# Free of gRPC, so that it can run under ThreadSanitizer.
trihit_add_test(store_test
  SOURCES batch_test.cc data_directory_test.cc mesh_store_test.cc scheduling_test.cc
  PRIVATE trihit::store trihit::scheduling trihit::test_oracle trihit::test_processes)
