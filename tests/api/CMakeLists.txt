# The benchmarks use the drivers too.
trihit_add_library(test_drivers SOURCES drivers.cc
  PUBLIC trihit::client trihit::test_processes
  PRIVATE trihit::formats trihit::test_meshes trihit::test_paths)

trihit_add_program(c_driver SOURCES driver.c PRIVATE trihit::c)
trihit_add_program(c_example SOURCES ${PROJECT_SOURCE_DIR}/client/examples/c/tick.c PRIVATE trihit::c)
foreach(program c_driver c_example)
  set_target_properties(${program} PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF UNITY_BUILD OFF)
  target_compile_options(${program} PRIVATE -pedantic)
endforeach()
add_dependencies(trihit_test_drivers c_driver trihitd)

if(TRIHIT_BUILD_TESTS)
  # It links both the C API and the client, as a game may.
  trihit_add_test(api_test SOURCES c_test.cc languages_test.cc querier_test.cc
    PRIVATE trihit::c trihit::querier trihit::test_allocations trihit::test_drivers trihit::test_oracle
    PROGRAMS c_example)
endif()
