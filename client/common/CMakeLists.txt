find_package(CLI11 REQUIRED)

trihit_add_library(common
  SOURCES exit_status.cc flags.cc progress_line.cc quantities.cc query_flags.cc suggestions.cc
  PUBLIC trihit::client CLI11::CLI11 fmt::fmt)
# Parsing flags is never hot, and CLI11 is slow to optimize.
set_source_files_properties(flags.cc PROPERTIES COMPILE_OPTIONS -O0)
