trihit_add_library(bench_jolt SOURCES jolt_peer.cc PUBLIC trihit::model PRIVATE Jolt::Jolt)
# Jolt's headers must see the defines with which its library was built, as a Distribution. Its
# package would add the profiler and the renderer in a Release.
target_compile_options(trihit_bench_jolt PRIVATE
  -O3 -DNDEBUG -UJPH_PROFILE_ENABLED -UJPH_DEBUG_RENDERER)

trihit_add_library(bench_levels SOURCES crowd.cc level.cc
  PUBLIC trihit::bench_jolt trihit::engine fmt::fmt
  PRIVATE trihit::bench_peers trihit::test_paths)

trihit_add_program(bench_motion SOURCES main.cc PRIVATE trihit::bench_levels trihit::queries)
trihit_add_program(bench_tick SOURCES tick.cc PRIVATE trihit::bench_levels trihit::bench_served)
