trihit_add_library(codec INSTALL
  SOURCES durable_file.cc mesh_codec.cc query_codec.cc trimesh.cc wire_guard.cc
  PUBLIC trihit::model trihit::messages
  PRIVATE fmt::fmt)
