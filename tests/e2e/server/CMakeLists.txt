trihit_add_test(server_test
  SOURCES access_test.cc call_table_test.cc calls.cc lifecycle_test.cc limits_test.cc
    storage_test.cc watching_test.cc wire.cc
  PRIVATE trihit::standard_messages trihit::transport trihit::test_allocations trihit::test_meshes
    trihit::test_processes
  PROGRAMS trihitd)
