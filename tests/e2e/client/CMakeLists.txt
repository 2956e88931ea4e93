trihit_add_test(client_e2e_test
  SOURCES failover_test.cc fake_dns.cc service_test.cc
  PRIVATE trihit::client trihit::codec trihit::engine trihit::test_meshes trihit::test_processes
    ${CMAKE_DL_LIBS}
  PROGRAMS trihitd)

# A project that uses the installed package does not have our sanitizers' flags.
if(NOT TRIHIT_SANITIZE)
  trihit_add_test(examples_test
    SOURCES examples_test.cc
    PRIVATE trihit::test_processes
    PROGRAMS trihitd)
  add_dependencies(examples_test trihit_c trihit_formats)
  target_compile_definitions(examples_test PRIVATE
    TRIHIT_BUILD_DIR="${PROJECT_BINARY_DIR}" TRIHIT_CMAKE="${CMAKE_COMMAND}"
    TRIHIT_CXX="${CMAKE_CXX_COMPILER}")
endif()
