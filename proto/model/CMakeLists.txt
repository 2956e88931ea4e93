find_path(TRIHIT_XXHASH_INCLUDE_DIR xxhash.h REQUIRED)

trihit_add_library(model INSTALL
  SOURCES mesh_validation.cc mesh_version.cc query_kind.cc query_validation.cc result_view.cc
    scene.cc
  PUBLIC trihit::base
  PRIVATE fmt::fmt)
target_include_directories(trihit_model SYSTEM PRIVATE ${TRIHIT_XXHASH_INCLUDE_DIR})
