trihit_add_library(geometry INSTALL SOURCES column.cc orientation.cc proximity.cc segment.cc
  PUBLIC trihit::model)
