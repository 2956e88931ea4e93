trihit_add_program(bench_service
  SOURCES against_embree.cc bare_grpc.cc main.cc many_streams.cc round_trips.cc served.cc
    two_threads.cc
  PRIVATE trihit::bench_peers trihit::channel trihit::client trihit::codec trihit::stubs
    trihit::test_processes fmt::fmt)
add_dependencies(bench_service trihitd)
