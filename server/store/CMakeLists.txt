trihit_add_library(store
  SOURCES catalog.cc data_directory.cc directory_follower.cc
    file_lock.cc mesh_store.cc mesh_store_reload.cc
    pinned_meshes.cc placement_cache.cc
  PUBLIC trihit::engine trihit::runtime trihit::codec)
target_include_directories(trihit_store SYSTEM PRIVATE ${TRIHIT_XXHASH_INCLUDE_DIR})
