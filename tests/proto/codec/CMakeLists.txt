trihit_add_test(codec_test SOURCES trimesh_test.cc PRIVATE trihit::codec trihit::test_processes)
