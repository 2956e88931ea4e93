trihit_add_library(base INSTALL
  SOURCES release.cc status.cc text.cc text_file.cc
  PRIVATE fmt::fmt)
set_source_files_properties(release.cc PROPERTIES COMPILE_DEFINITIONS TRIHIT_RELEASE="${PROJECT_VERSION}")
