find_package(CLI11 REQUIRED)

trihit_add_library(daemon
  SOURCES flag_values.cc flags.cc
  PUBLIC trihit::transport
  PRIVATE CLI11::CLI11)
# Parsing flags is never hot, and CLI11 is slow to optimize.
target_compile_options(trihit_daemon PRIVATE -O0)

trihit_add_program(trihitd INSTALL SOURCES main.cc reloader.cc PRIVATE trihit::daemon)
