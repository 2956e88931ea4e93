trihit_add_library(store
  SOURCES catalog.cc data_directory.cc file_lock.cc mesh_store.cc mesh_store_reload.cc
  PUBLIC trihit::engine trihit::runtime trihit::codec)
