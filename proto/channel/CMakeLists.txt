find_package(OpenSSL REQUIRED GLOBAL)

trihit_add_library(channel INSTALL
  SOURCES settings.cc tls.cc token.cc
  PUBLIC trihit::model PkgConfig::trihit_grpc
  PRIVATE fmt::fmt OpenSSL::SSL)
