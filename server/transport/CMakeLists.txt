find_package(prometheus-cpp REQUIRED)

trihit_add_library(transport
  SOURCES access.cc event_loop.cc grpc_call.cc library_logs.cc listener.cc metrics.cc routes.cc
    server.cc
  PUBLIC trihit::service trihit::channel
  PRIVATE prometheus-cpp::pull OpenSSL::Crypto $<TARGET_NAME_IF_EXISTS:absl::log_initialize>)
