trihit_add_test(codec_test SOURCES messages_test.cc trimesh_test.cc
  PRIVATE trihit::codec trihit::test_meshes trihit::test_processes)
