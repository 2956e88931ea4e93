find_package(absl REQUIRED)

trihit_add_library(check
  SOURCES check.cc faces.cc floor_probe.cc floors.cc topology.cc volumes.cc
  PUBLIC trihit::model
  PRIVATE trihit::engine absl::flat_hash_map fmt::fmt)
