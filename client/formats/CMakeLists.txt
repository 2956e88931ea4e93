find_package(TinyGLTF REQUIRED)
find_path(TRIHIT_FAST_FLOAT_INCLUDE_DIR fast_float/fast_float.h REQUIRED)
find_path(TRIHIT_JSON_INCLUDE_DIR nlohmann/json.hpp REQUIRED)

# The readers need no protobuf, which keeps their fuzz targets small.
trihit_add_library(readers INSTALL
  SOURCES encoding.cc gltf_accessor.cc gltf_loader.cc gltf_reader.cc gltf_scene.cc input.cc
    line_reader.cc mesh_builder.cc number_reader.cc obj_reader.cc ply_header.cc ply_reader.cc
    polygon.cc stl_reader.cc table_header.cc table_layout.cc table_reader.cc table_row.cc
    triangle_table.cc
  PUBLIC trihit::model
  PRIVATE fmt::fmt TinyGLTF::TinyGLTF)
target_include_directories(trihit_readers SYSTEM PRIVATE
  ${TRIHIT_FAST_FLOAT_INCLUDE_DIR} ${TRIHIT_JSON_INCLUDE_DIR})

trihit_add_library(formats INSTALL
  SOURCES file_format.cc read_mesh.cc write_mesh.cc
  PUBLIC trihit::model
  PRIVATE trihit::readers trihit::codec fmt::fmt)
