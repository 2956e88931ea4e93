find_package(nlohmann_json REQUIRED)

trihit_add_library(load
  SOURCES chart.cc command_line.cc histogram.cc html_report.cc json_report.cc outputs.cc plants.cc
    preparation.cc recorder.cc replay.cc report.cc script.cc study.cc summary.cc surface.cc tables.cc
    text_report.cc trial.cc verdict.cc
  PUBLIC trihit::common
  PRIVATE trihit::readers nlohmann_json::nlohmann_json Threads::Threads)
# These run once, and take longer to optimize than they will ever save.
set_source_files_properties(chart.cc command_line.cc html_report.cc json_report.cc summary.cc tables.cc
  PROPERTIES COMPILE_OPTIONS -O0)

trihit_add_program(trihit-load INSTALL SOURCES main.cc PRIVATE trihit::load)
