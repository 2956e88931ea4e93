find_package(prometheus-cpp REQUIRED)
pkg_check_modules(trihit_httplib REQUIRED IMPORTED_TARGET cpp-httplib)

trihit_add_library(transport
  SOURCES access.cc event_loop.cc grpc_call.cc library_logs.cc listener.cc metrics.cc
    metrics_endpoint.cc routes.cc server.cc server_tls.cc
  PUBLIC trihit::service trihit::channel
  PRIVATE prometheus-cpp::core PkgConfig::trihit_httplib OpenSSL::Crypto
    $<TARGET_NAME_IF_EXISTS:absl::log_initialize>)
# Later releases of gRPC deprecate the only way in which Debian's reloads certificates.
target_compile_options(trihit_transport PRIVATE -Wno-deprecated-declarations)
