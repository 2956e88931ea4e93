trihit_add_test(search_test SOURCES float_bounds_test.cc float_probe.cc simd_target_test.cc
  PRIVATE trihit::search trihit_simd trihit::test_meshes gmpxx gmp)
set_source_files_properties(float_probe.cc PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
