trihit_add_library(geometry INSTALL SOURCES vertical_line.cc orientation.cc pose.cc proximity.cc segment.cc sweep.cc
  PUBLIC trihit::model)
