trihit_add_library(bench_served SOURCES served.cc PUBLIC trihit::client trihit::test_processes)
add_dependencies(trihit_bench_served trihitd)

trihit_add_program(bench_service
  SOURCES against_embree.cc bare_grpc.cc main.cc many_streams.cc memory.cc round_trips.cc
    two_threads.cc
  PRIVATE trihit::bench_peers trihit::bench_served trihit::channel trihit::codec trihit::engine
    trihit::stubs fmt::fmt)
