trihit_add_library(queries INSTALL
  SOURCES details.cc ground.cc inside.cc nearest.cc raycast.cc sweep.cc thick.cc
    locate/classic.cc locate/exact.cc locate/locate.cc
    move/collider.cc move/controller.cc move/half_spaces.cc move/move.cc move/narrow_phase.cc
    move/nearby_triangles.cc move/slide_planes.cc
  PUBLIC trihit::search
  PRIVATE trihit_simd)
trihit_optimize_loops(trihit_queries)
# A source that includes itself once for each SIMD target cannot join a unity build.
set_target_properties(trihit_queries PROPERTIES UNITY_BUILD OFF)
