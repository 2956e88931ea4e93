# protobuf ends a process that registers one message twice, as a program would that also linked
# trihit::client or stubs of its own. So this library has a copy of the messages under another
# package name, which the wire does not carry. A macro gives the copy the usual C++ names, and the
# linker then takes it in place of trihit::messages.
set(private libtrihit_v1)
set(copy ${CMAKE_CURRENT_BINARY_DIR}/contract)
foreach(name collision mesh)
  set(source ${PROJECT_SOURCE_DIR}/proto/trihit/v1/${name}.proto)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${source})
  file(READ ${source} text)
  string(REGEX REPLACE "trihit([./])v1" "trihit\\1${private}" text "${text}")
  set(stem ${copy}/trihit/${private}/${name})
  file(CONFIGURE OUTPUT ${stem}.proto CONTENT "${text}" @ONLY)
  add_custom_command(OUTPUT ${stem}.pb.cc ${stem}.pb.h
    COMMAND protobuf::protoc -I ${copy} --cpp_out ${copy} trihit/${private}/${name}.proto
    DEPENDS ${stem}.proto)
  list(APPEND private_messages ${stem}.pb.cc)
endforeach()
set_source_files_properties(${private_messages} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON
  COMPILE_DEFINITIONS ${private}=v1 COMPILE_OPTIONS -w INCLUDE_DIRECTORIES ${copy})

add_library(trihit_c SHARED boundary.cc meshes.cc requests.cc ${private_messages})
add_library(trihit::c ALIAS trihit_c)
trihit_configure_target(trihit_c)
# Its users need no C++.
set_target_properties(trihit_c PROPERTIES INTERFACE_COMPILE_FEATURES ""
  EXPORT_NAME c OUTPUT_NAME trihit SOVERSION 1 VERSION 1.0.0
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
target_include_directories(trihit_c PUBLIC
  $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
  $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_link_libraries(trihit_c PRIVATE trihit::querier trihit::codec fmt::fmt)
# gRPC's threads run to the end of the process, so the library is never unloaded.
target_link_options(trihit_c PRIVATE
  LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map LINKER:-z,nodelete)

install(TARGETS trihit_c EXPORT trihit_c_targets LIBRARY COMPONENT library NAMELINK_COMPONENT development)
install(DIRECTORY include/ TYPE INCLUDE)
cmake_path(RELATIVE_PATH CMAKE_INSTALL_FULL_INCLUDEDIR BASE_DIRECTORY ${CMAKE_INSTALL_FULL_LIBDIR}
  OUTPUT_VARIABLE include_from_lib)
configure_file(trihit.pc.in trihit.pc @ONLY)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/trihit.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
