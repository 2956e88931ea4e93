# Each C++ block of the README becomes a program, readme_1 and so on.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/README.md)
file(READ ${PROJECT_SOURCE_DIR}/README.md rest)
set(number 0)
while(rest MATCHES "```cpp\n([^`]*)```(.*)")
  set(snippet "${CMAKE_MATCH_1}")
  set(rest "${CMAKE_MATCH_2}")
  math(EXPR number "${number} + 1")
  file(CONFIGURE OUTPUT readme_${number}.cc CONTENT "@snippet@" @ONLY)
  trihit_add_program(readme_${number} SOURCES ${CMAKE_CURRENT_BINARY_DIR}/readme_${number}.cc
    PRIVATE trihit::client trihit::engine trihit::formats)
  list(APPEND snippets readme_${number})
endwhile()

trihit_add_test(manual_test SOURCES manual_test.cc
  PRIVATE trihit::client trihit::test_meshes trihit::test_processes
  PROGRAMS trihitd trihit ${snippets})
