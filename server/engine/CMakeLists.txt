trihit_add_library(engine INSTALL
  SOURCES details.cc engine.cc indexed_mesh.cc prepared_query.cc
  PUBLIC trihit::model
  PRIVATE trihit::index fmt::fmt)
target_compile_options(trihit_engine PRIVATE $<$<CONFIG:Release>:-O3>)
