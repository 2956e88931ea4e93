find_package(absl REQUIRED)
find_package(nlohmann_json REQUIRED)

trihit_add_library(load
  SOURCES command_line.cc report/chart.cc report/html_report.cc report/json_report.cc
    report/report.cc report/summary.cc report/tables.cc report/text_report.cc
    run/busy_meter.cc run/experiment.cc run/histogram.cc run/recorder.cc run/run.cc run/verdict.cc
    workload/crowd.cc workload/faults.cc workload/known_answers.cc workload/moving_scene.cc
    workload/preparation.cc workload/replay.cc workload/request_generator.cc workload/surface.cc
  PUBLIC trihit::common
  PRIVATE trihit::readers absl::strings nlohmann_json::nlohmann_json Threads::Threads)
# These run once, and take longer to optimize than they will ever save.
set_source_files_properties(report/chart.cc command_line.cc report/html_report.cc report/json_report.cc report/summary.cc report/tables.cc
  PROPERTIES COMPILE_OPTIONS -O0)

trihit_add_program(trihit-load INSTALL SOURCES main.cc PRIVATE trihit::load)
