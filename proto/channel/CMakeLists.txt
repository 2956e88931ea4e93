find_package(OpenSSL REQUIRED GLOBAL)

trihit_add_library(channel INSTALL
  SOURCES settings.cc tls.cc token.cc
  PUBLIC trihit::model PkgConfig::trihit_grpc
  PRIVATE fmt::fmt OpenSSL::Crypto)
# Later releases of gRPC deprecate the only way in which Debian's reloads certificates.
set_source_files_properties(tls.cc PROPERTIES COMPILE_OPTIONS -Wno-deprecated-declarations)
