trihit_add_library(test_oracle
  SOURCES awkward.cc awkward_sweeps.cc exact_scan.cc exact_separation.cc judge.cc sweep_judge.cc
  PUBLIC trihit::test_meshes
  PRIVATE fmt::fmt gmpxx gmp)

trihit_add_test(engine_threads_test SOURCES threads_test.cc PRIVATE trihit::engine trihit::test_oracle)
trihit_add_test(engine_test SOURCES engine_test.cc exactness_test.cc filter_test.cc
    vertical_line_test.cc
  PRIVATE trihit::engine trihit::queries trihit::test_oracle)
trihit_add_test(sweep_test SOURCES sweep_test.cc
  PRIVATE trihit::engine trihit::queries trihit::test_oracle fmt::fmt)
# A sanitizer enlarges every frame and every allocation.
if(NOT TRIHIT_SANITIZE)
  target_sources(engine_test PRIVATE stack_test.cc)
  # An emulator's memory would be counted with the engine's.
  if(NOT CMAKE_CROSSCOMPILING)
    target_sources(engine_test PRIVATE memory_test.cc)
  endif()
endif()
if(NOT TRIHIT_ENGINE_ONLY)
  target_sources(engine_test PRIVATE moving_world_test.cc walking_test.cc)
  target_link_libraries(engine_test PRIVATE trihit::formats)
endif()

trihit_add_test(scene_test SOURCES scene_test.cc PRIVATE trihit::engine trihit::queries trihit::test_oracle)
