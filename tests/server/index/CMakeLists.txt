trihit_add_test(index_test SOURCES bvh_collapse_test.cc bvh_split_test.cc large_array_test.cc edge_quantizer_test.cc
  PRIVATE trihit::index trihit::test_meshes gmpxx gmp)
