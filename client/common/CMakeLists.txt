find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)

trihit_add_library(common
  SOURCES exit_status.cc flags.cc flat_scene.cc json_file.cc progress_line.cc quantities.cc
    query_flags.cc scene_file.cc served_scene.cc suggestions.cc
  PUBLIC trihit::client trihit::readers CLI11::CLI11 fmt::fmt
  PRIVATE nlohmann_json::nlohmann_json)
# Parsing flags is never hot, and CLI11 is slow to optimize.
set_source_files_properties(flags.cc PROPERTIES COMPILE_OPTIONS -O0)
