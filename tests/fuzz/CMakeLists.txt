# trihit_add_fuzzer(NAME SOURCES ... [PRIVATE ...]) makes bin/fuzz_NAME. With TRIHIT_BUILD_FUZZ it is
# a libFuzzer program; otherwise it is a test that replays corpus/NAME beside its source.
function(trihit_add_fuzzer name)
  cmake_parse_arguments(arg "" "" "SOURCES;PRIVATE" ${ARGN})
  trihit_add_program(fuzz_${name} SOURCES ${arg_SOURCES} PRIVATE ${arg_PRIVATE})
  if(TRIHIT_BUILD_FUZZ)
    target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
  else()
    target_link_libraries(fuzz_${name} PRIVATE trihit::replay_main)
    add_test(NAME Fuzz.${name} COMMAND fuzz_${name} ${CMAKE_CURRENT_SOURCE_DIR}/corpus/${name})
  endif()
endfunction()

trihit_add_library(replay_main SOURCES replay_main.cc)

add_subdirectory(server)
add_subdirectory(formats)
