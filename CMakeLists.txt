cmake_minimum_required(VERSION 3.25)
project(trihit VERSION 0.1.0 DESCRIPTION "A collision query server for games" LANGUAGES C CXX)

option(TRIHIT_ENGINE_ONLY "Build only trihit::engine, which needs no gRPC" OFF)
include(CMakeDependentOption)
cmake_dependent_option(TRIHIT_BUILD_PROGRAMS "Build trihitd, trihit and trihit-load"
  ${PROJECT_IS_TOP_LEVEL} "NOT TRIHIT_ENGINE_ONLY" OFF)
option(TRIHIT_BUILD_TESTS "Build the tests" OFF)
option(TRIHIT_BUILD_BENCH "Build the benchmarks, which need Embree and CGAL" OFF)
option(TRIHIT_BUILD_FUZZ "Link the fuzz targets with libFuzzer, which needs clang" OFF)
option(TRIHIT_WERROR "Treat warnings as errors" OFF)
set(TRIHIT_SANITIZE "" CACHE STRING "Sanitizers, as -fsanitize takes them")

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

# Inside another project, only what that one links is built, and nothing is installed.
if(NOT PROJECT_IS_TOP_LEVEL)
  set_directory_properties(PROPERTIES EXCLUDE_FROM_ALL ON)
endif()

include(cmake/Targets.cmake)

add_subdirectory(proto)
add_subdirectory(server)
if(NOT TRIHIT_ENGINE_ONLY)
  add_subdirectory(client)
  add_subdirectory(api)
endif()
if(TRIHIT_BUILD_TESTS OR TRIHIT_BUILD_BENCH OR TRIHIT_BUILD_FUZZ)
  enable_testing()
  add_subdirectory(tests)
endif()

include(cmake/Install.cmake)
