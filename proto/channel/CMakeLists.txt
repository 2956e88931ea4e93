find_package(OpenSSL REQUIRED GLOBAL)

trihit_add_library(channel INSTALL
  SOURCES health.cc settings.cc text_file.cc tls.cc token.cc
  PUBLIC trihit::model PkgConfig::trihit_grpc
  PRIVATE fmt::fmt OpenSSL::Crypto)
