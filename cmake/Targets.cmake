# How every target is declared. All flags are private, so a project that embeds trihit inherits none.

include(GNUInstallDirs)
find_package(Threads REQUIRED)
find_package(fmt REQUIRED)

set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME development)

function(trihit_configure_target target)
  target_compile_features(${target} PUBLIC cxx_std_20)
  set_target_properties(${target} PROPERTIES CXX_EXTENSIONS OFF)
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR})
  # A fused multiply-add would change last bits from one CPU to the next.
  target_compile_options(${target} PRIVATE -ffp-contract=off -fno-math-errno
    -Wall -Wextra -Wno-missing-field-initializers $<$<BOOL:${TRIHIT_WERROR}>:-Werror>)
  # In a unity build, g++ takes each source for a header and objects to its private types.
  target_compile_options(${target} PRIVATE $<$<COMPILE_LANG_AND_ID:CXX,GNU>:-Wno-subobject-linkage>)
  if(TRIHIT_SANITIZE)
    target_compile_options(${target} PRIVATE
      -fsanitize=${TRIHIT_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
    target_link_options(${target} PRIVATE -fsanitize=${TRIHIT_SANITIZE})
  endif()
  if(TRIHIT_BUILD_FUZZ)
    target_compile_options(${target} PRIVATE -fsanitize=fuzzer-no-link)
  endif()
endfunction()

# trihit_add_library(NAME [INSTALL] SOURCES ... [PUBLIC ...] [PRIVATE ...]) makes trihit_NAME, also
# known as trihit::NAME. INSTALL ships it, with the headers under the folder's include/.
function(trihit_add_library name)
  cmake_parse_arguments(arg "INSTALL" "" "SOURCES;PUBLIC;PRIVATE" ${ARGN})
  set(target trihit_${name})
  add_library(${target} STATIC ${arg_SOURCES})
  add_library(trihit::${name} ALIAS ${target})
  set_target_properties(${target} PROPERTIES EXPORT_NAME ${name} POSITION_INDEPENDENT_CODE ON)
  trihit_configure_target(${target})
  target_compile_options(${target} PRIVATE -fno-semantic-interposition)
  target_link_libraries(${target} PUBLIC ${arg_PUBLIC} PRIVATE ${arg_PRIVATE})
  if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/include)
    target_include_directories(${target} PUBLIC
      $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
      $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
    if(arg_INSTALL)
      install(DIRECTORY include/ TYPE INCLUDE)
    endif()
  endif()
  if(arg_INSTALL)
    install(TARGETS ${target} EXPORT trihit_targets)
  endif()
endfunction()

# trihit_add_program(NAME [INSTALL] SOURCES ... [PRIVATE ...]) leaves bin/NAME in the build folder.
function(trihit_add_program name)
  cmake_parse_arguments(arg "INSTALL" "" "SOURCES;PRIVATE" ${ARGN})
  add_executable(${name} ${arg_SOURCES})
  trihit_configure_target(${name})
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
  target_link_libraries(${name} PRIVATE ${arg_PRIVATE})
  if(arg_INSTALL)
    install(TARGETS ${name} COMPONENT programs)
  endif()
endfunction()
