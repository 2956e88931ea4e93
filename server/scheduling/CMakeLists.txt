find_package(Boost CONFIG REQUIRED COMPONENTS context)

trihit_add_library(scheduling
  SOURCES batch.cc fiber.cc query_pool.cc resumable_task.cc slice_queue.cc
  PUBLIC trihit::engine Threads::Threads
  PRIVATE Boost::context)
