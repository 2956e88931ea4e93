# utfcpp is only headers, so nothing that links trihit needs it.
find_path(TRIHIT_UTFCPP_INCLUDE_DIR utf8.h PATH_SUFFIXES utf8cpp REQUIRED)

trihit_add_library(base INSTALL
  SOURCES duration.cc machine.cc release.cc status.cc text.cc text_file.cc
  PRIVATE fmt::fmt)
target_include_directories(trihit_base SYSTEM PRIVATE ${TRIHIT_UTFCPP_INCLUDE_DIR})
set_source_files_properties(release.cc PROPERTIES COMPILE_DEFINITIONS TRIHIT_RELEASE="${PROJECT_VERSION}")
