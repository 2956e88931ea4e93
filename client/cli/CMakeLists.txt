find_package(absl REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(PNG REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(trihit_cairo REQUIRED IMPORTED_TARGET cairo)

trihit_add_library(cli
  SOURCES completion.cc flag_values.cc commands/check_command.cc commands/inspect_commands.cc
    commands/inventory.cc commands/mesh_file.cc commands/mesh_summary.cc commands/trigger_warning.cc
    commands/names.cc commands/query_command.cc commands/query_pipeline.cc commands/query_spec.cc
    commands/server_commands.cc commands/servers.cc commands/store_commands.cc output/cell.cc
    output/mesh_report.cc output/output.cc output/record_writer.cc plot/chart.cc
    plot/draw_marks.cc plot/frame.cc plot/marks.cc plot/plot_command.cc plot/png_file.cc
    plot/rasterize.cc plot/shading.cc plot/svg_file.cc plot/top_view.cc
  PUBLIC trihit::client trihit::common trihit::formats
  PRIVATE trihit::check trihit::codec trihit::readers absl::strings nlohmann_json::nlohmann_json
    PkgConfig::trihit_cairo PNG::PNG)
target_include_directories(trihit_cli SYSTEM PRIVATE ${TRIHIT_UTFCPP_INCLUDE_DIR})

trihit_add_program(trihit INSTALL SOURCES command_line.cc PRIVATE trihit::cli)
# Parsing flags is never hot, and CLI11 is slow to optimize.
set_source_files_properties(command_line.cc PROPERTIES COMPILE_OPTIONS -O0)

install(FILES completion.bash RENAME trihit
  DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions COMPONENT programs)
