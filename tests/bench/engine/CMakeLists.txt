find_path(TRIHIT_CGAL_INCLUDE_DIR CGAL/version.h REQUIRED)

trihit_add_library(bench_workload SOURCES workload.cc
  PUBLIC trihit::test_meshes
  PRIVATE trihit::formats)

trihit_add_library(bench_peers SOURCES embree_peer.cc PUBLIC trihit::bench_workload)
if(TARGET trihit::bench_rivals)
  target_link_libraries(trihit_bench_peers PUBLIC trihit::bench_rivals)
  target_compile_definitions(trihit_bench_peers PUBLIC TRIHIT_BEST_PEERS=1 TRIHIT_EMBREE_MAJOR=4)
else()
  find_package(embree REQUIRED)
  target_link_libraries(trihit_bench_peers PRIVATE embree)
  target_compile_definitions(trihit_bench_peers PUBLIC TRIHIT_BEST_PEERS=0
    TRIHIT_EMBREE_MAJOR=${embree_VERSION_MAJOR})
endif()
# To be fair to Embree, its callbacks may use every instruction that this CPU has.
set_source_files_properties(embree_peer.cc PROPERTIES COMPILE_OPTIONS "-O3;-march=native;-ffp-contract=fast")

trihit_add_program(bench_engine
  SOURCES cgal_peer.cc filter_table.cc main.cc query_tables.cc scale_table.cc size_table.cc
    triangle_table.cc
  PRIVATE trihit::bench_peers trihit::engine trihit::queries trihit_simd fmt::fmt gmp mpfr)
set_source_files_properties(cgal_peer.cc PROPERTIES COMPILE_OPTIONS "-frounding-math")
set_source_files_properties(triangle_table.cc PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
