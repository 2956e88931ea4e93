trihit_add_library(scheduling
  SOURCES batch.cc query_pool.cc slice_queue.cc
  PUBLIC trihit::engine Threads::Threads)
