# gRPC's own services. Its implementations would bring threads that poll beside ours.
set(generated ${PROJECT_BINARY_DIR}/generated)
foreach(name health reflection)
  set(stem ${generated}/standard/${name})
  add_custom_command(OUTPUT ${stem}.pb.cc ${stem}.pb.h
    COMMAND protobuf::protoc -I ${CMAKE_CURRENT_SOURCE_DIR} --cpp_out ${generated} standard/${name}.proto
    DEPENDS standard/${name}.proto)
  list(APPEND standard_sources ${stem}.pb.cc)
endforeach()
trihit_add_library(standard_messages SOURCES ${standard_sources} PUBLIC trihit::messages)
set_target_properties(trihit_standard_messages PROPERTIES UNITY_BUILD OFF)
target_compile_options(trihit_standard_messages PRIVATE -w)

# The handlers know nothing of the network, so the fuzzers can drive them.
trihit_add_library(service
  SOURCES call.cc counters.cc mesh_service.cc query_exchange.cc query_service.cc
    scene_builder.cc service.cc standard_services.cc
  PUBLIC trihit::store trihit::scheduling
  PRIVATE trihit::standard_messages)
