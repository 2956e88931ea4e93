trihit_add_library(cli
  SOURCES cell.cc completion.cc flag_values.cc inspect_commands.cc mesh_report.cc mesh_survey.cc
    names.cc output.cc query_command.cc query_pipeline.cc question.cc record_writer.cc
    server_commands.cc servers.cc store_commands.cc
  PUBLIC trihit::client trihit::common trihit::formats
  PRIVATE trihit::readers)

trihit_add_program(trihit INSTALL SOURCES command_line.cc main.cc PRIVATE trihit::cli)
# Parsing flags is never hot, and CLI11 is slow to optimize.
set_source_files_properties(command_line.cc PROPERTIES COMPILE_OPTIONS -O0)

install(FILES completion.bash RENAME trihit
  DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions COMPONENT programs)
