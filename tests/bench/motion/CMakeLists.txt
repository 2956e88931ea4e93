trihit_add_library(bench_rivals SOURCES embree4_peer.cc jolt_peer.cc
  PUBLIC trihit::engine ${TRIHIT_EMBREE4}
  PRIVATE Jolt::Jolt)
# These builds of the peers need the newer C++ library that comes with them.
if(EXISTS ${peers}/lib/libstdc++.so.6)
  target_link_libraries(trihit_bench_rivals PUBLIC ${peers}/lib/libstdc++.so.6)
endif()
# Jolt's headers must see the defines with which its library was built, as a Distribution. Its
# package would add the profiler and the renderer in a Release.
target_compile_options(trihit_bench_rivals PRIVATE
  -O3 -DNDEBUG -UJPH_PROFILE_ENABLED -UJPH_DEBUG_RENDERER)
target_include_directories(trihit_bench_rivals SYSTEM PUBLIC ${TRIHIT_EMBREE4_INCLUDE_DIR})

trihit_add_library(bench_levels SOURCES crowd.cc level.cc rock_field.cc
  PUBLIC trihit::bench_rivals trihit::bench_workload fmt::fmt
  PRIVATE trihit::test_paths)

trihit_add_program(bench_motion SOURCES main.cc scene_tables.cc
  PRIVATE trihit::bench_levels trihit::queries)
trihit_add_program(bench_tick SOURCES tick.cc PRIVATE trihit::bench_levels trihit::bench_served)
