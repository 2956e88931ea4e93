trihit_add_library(test_meshes SOURCES generated.cc PUBLIC trihit::model)
