trihit_add_test(server_test
  SOURCES access_test.cc call_table_test.cc calls.cc lifecycle_test.cc limits_test.cc
    no_threads_test.cc storage_test.cc watching_test.cc wire.cc
  PRIVATE trihit::standard_messages trihit::transport trihit::test_allocations trihit::test_meshes
    trihit::test_processes
  PROGRAMS trihitd thread_limit)

add_library(thread_limit MODULE thread_limit.cc)
target_compile_definitions(server_test PRIVATE THREAD_LIMIT_LIBRARY="$<TARGET_FILE:thread_limit>")
