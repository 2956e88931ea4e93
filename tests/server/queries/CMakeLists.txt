trihit_add_library(test_move_judge SOURCES move_judge.cc roaming.cc
  PUBLIC trihit::engine trihit::test_meshes
  PRIVATE fmt::fmt)

trihit_add_test(move_test SOURCES move_course_test.cc move_test.cc
  PRIVATE trihit::queries trihit::test_move_judge)

if(NOT TRIHIT_ENGINE_ONLY)
  trihit_add_program(move_soak SOURCES move_soak.cc
    PRIVATE trihit::formats trihit::test_move_judge trihit::test_paths fmt::fmt)
  add_test(NAME MoveSoak.FindsNothingOnTheSampleLevel COMMAND move_soak)
endif()
