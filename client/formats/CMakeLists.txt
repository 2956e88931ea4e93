find_package(draco REQUIRED)
find_package(meshoptimizer REQUIRED)
find_package(PNG REQUIRED)
find_package(TinyGLTF REQUIRED)
find_path(TRIHIT_FAST_FLOAT_INCLUDE_DIR fast_float/fast_float.h REQUIRED)
find_path(TRIHIT_JSON_INCLUDE_DIR nlohmann/json.hpp REQUIRED)

# The readers need no protobuf, which keeps their fuzz targets small.
# Draco exports another version of tinygltf, which has fewer checks, so tinygltf must come first.
trihit_add_library(readers INSTALL
  SOURCES input.cc gltf/accessor.cc gltf/compression.cc gltf/json_rules.cc gltf/loader.cc
    gltf/object_names.cc gltf/reader.cc gltf/scene.cc gltf/skin.cc mesh/grouping.cc
    mesh/height_map.cc mesh/mesh_builder.cc mesh/obj_reader.cc mesh/ply_header.cc mesh/ply_reader.cc
    mesh/polygon.cc mesh/stl_reader.cc mesh/triangle_table.cc table/header.cc table/layout.cc
    table/printed_row.cc table/reader.cc table/row.cc text/encoding.cc text/line_reader.cc
    text/number_reader.cc
  PUBLIC trihit::model
  PRIVATE TinyGLTF::TinyGLTF draco::draco fmt::fmt meshoptimizer::meshoptimizer PNG::PNG)
target_include_directories(trihit_readers SYSTEM PRIVATE
  ${TRIHIT_FAST_FLOAT_INCLUDE_DIR} ${TRIHIT_JSON_INCLUDE_DIR} ${TRIHIT_UTFCPP_INCLUDE_DIR})

trihit_add_library(formats INSTALL
  SOURCES file_format.cc read_mesh.cc write_mesh.cc
  PUBLIC trihit::model
  PRIVATE trihit::readers trihit::codec fmt::fmt)
