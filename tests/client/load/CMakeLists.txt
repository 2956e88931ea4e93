trihit_add_test(load_test SOURCES measuring_test.cc scene_workload_test.cc workload_test.cc
  PRIVATE trihit::load trihit::engine trihit::formats)
