trihit_add_library(geometry INSTALL SOURCES vertical_line.cc orientation.cc proximity.cc segment.cc
  PUBLIC trihit::model)
