find_package(tinyobjloader REQUIRED)

trihit_add_program(bench_formats SOURCES main.cc
  PRIVATE trihit::formats tinyobjloader::tinyobjloader fmt::fmt)
