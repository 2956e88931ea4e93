# The folders between the engine and gRPC share one program, which compiles faster than four. It is
# free of gRPC, so that it can run under ThreadSanitizer.
trihit_add_test(store_test
  SOURCES data_directory_test.cc directory_follower_test.cc mesh_store_test.cc placement_cache_test.cc
    ../runtime/runtime_test.cc ../scheduling/batch_test.cc ../scheduling/resumable_task_test.cc
    ../scheduling/slice_queue_test.cc
    ../service/handlers_test.cc ../service/scenes_test.cc
  PRIVATE trihit::scripted_server trihit::test_allocations trihit::test_oracle trihit::test_processes)
