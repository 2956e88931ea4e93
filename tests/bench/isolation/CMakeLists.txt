trihit_add_program(bench_isolation SOURCES main.cc
  PRIVATE trihit::bench_peers trihit::client trihit::test_processes fmt::fmt)
add_dependencies(bench_isolation trihitd)
