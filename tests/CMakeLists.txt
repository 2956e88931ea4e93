find_package(GTest REQUIRED)
include(GoogleTest)

# trihit_add_test(NAME SOURCES ... [PRIVATE ...] [PROGRAMS ...]). PROGRAMS are those that the test
# runs, from TRIHIT_BIN_DIR. Its files are under TRIHIT_SOURCE_DIR.
function(trihit_add_test name)
  cmake_parse_arguments(arg "" "" "SOURCES;PRIVATE;PROGRAMS" ${ARGN})
  add_executable(${name} ${arg_SOURCES})
  trihit_configure_target(${name})
  # Optimizing test bodies costs more to compile than it saves to run.
  target_compile_options(${name} PRIVATE -O0)
  target_link_libraries(${name} PRIVATE ${arg_PRIVATE} trihit::test_paths GTest::gmock_main)
  if(arg_PROGRAMS)
    add_dependencies(${name} ${arg_PROGRAMS})
  endif()
  gtest_discover_tests(${name} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60
    PROPERTIES LABELS ${name} TIMEOUT 600)
endfunction()

add_subdirectory(support)
if(TRIHIT_BUILD_TESTS)
  add_subdirectory(proto/base)
  add_subdirectory(proto/model)
  add_subdirectory(server/geometry)
  add_subdirectory(server/index)
  add_subdirectory(server/search)
  add_subdirectory(server/engine)
endif()
if(TRIHIT_ENGINE_ONLY)
  return()
endif()

if(TRIHIT_BUILD_TESTS)
  foreach(folder proto/codec proto/channel server/store server/daemon client/library client/formats
      client/common client/cli client/load e2e)
    add_subdirectory(${folder})
  endforeach()
endif()
if(TRIHIT_BUILD_TESTS OR TRIHIT_BUILD_FUZZ)
  add_subdirectory(fuzz)
endif()
if(TRIHIT_BUILD_BENCH)
  add_subdirectory(bench)
endif()
