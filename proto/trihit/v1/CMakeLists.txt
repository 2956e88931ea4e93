# The contract as C++: trihit::messages needs only protobuf, and trihit::stubs adds gRPC.

# Since version 22 protobuf needs Abseil, which only its own package knows. Debian's has none.
find_package(Protobuf CONFIG QUIET GLOBAL)
if(NOT Protobuf_FOUND)
  find_package(Protobuf REQUIRED GLOBAL)
endif()
find_package(PkgConfig REQUIRED)
pkg_check_modules(trihit_grpc REQUIRED IMPORTED_TARGET GLOBAL grpc++)
find_program(TRIHIT_GRPC_PLUGIN grpc_cpp_plugin REQUIRED)

set(generated ${PROJECT_BINARY_DIR}/generated)
file(MAKE_DIRECTORY ${generated})
foreach(name collision mesh)
  set(stem ${generated}/trihit/v1/${name})
  add_custom_command(
    OUTPUT ${stem}.pb.cc ${stem}.pb.h ${stem}.grpc.pb.cc ${stem}.grpc.pb.h
    COMMAND protobuf::protoc -I ${PROJECT_SOURCE_DIR}/proto --cpp_out ${generated}
      --grpc_out ${generated} --plugin protoc-gen-grpc=${TRIHIT_GRPC_PLUGIN} trihit/v1/${name}.proto
    DEPENDS collision.proto mesh.proto)
  list(APPEND message_sources ${stem}.pb.cc)
  list(APPEND stub_sources ${stem}.grpc.pb.cc)
endforeach()

trihit_add_library(messages INSTALL SOURCES ${message_sources} PUBLIC protobuf::libprotobuf)
trihit_add_library(stubs INSTALL SOURCES ${stub_sources} PUBLIC trihit::messages PkgConfig::trihit_grpc)
set_target_properties(trihit_messages PROPERTIES UNITY_BUILD OFF)
target_include_directories(trihit_messages SYSTEM PUBLIC $<BUILD_INTERFACE:${generated}>)
target_compile_options(trihit_messages PRIVATE -w)
target_compile_options(trihit_stubs PRIVATE -w)

install(FILES collision.proto mesh.proto DESTINATION ${CMAKE_INSTALL_DATADIR}/trihit/proto/trihit/v1)
