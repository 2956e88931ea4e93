trihit_add_library(store
  SOURCES batch.cc catalog.cc data_directory.cc file_lock.cc machine.cc memory_budget.cc
    mesh_store.cc mesh_store_reload.cc query_pool.cc slice_queue.cc task_pool.cc
  PUBLIC trihit::engine trihit::codec fmt::fmt Threads::Threads)
