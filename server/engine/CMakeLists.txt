trihit_add_library(engine INSTALL
  SOURCES engine.cc indexed_mesh.cc indexed_scene.cc prepared_query.cc visibility.cc
  PUBLIC trihit::model
  PRIVATE trihit::queries fmt::fmt)
target_compile_options(trihit_engine PRIVATE $<$<CONFIG:Release>:-O3>)
