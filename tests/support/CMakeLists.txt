add_library(trihit_test_paths INTERFACE)
add_library(trihit::test_paths ALIAS trihit_test_paths)
target_compile_definitions(trihit_test_paths INTERFACE
  TRIHIT_SOURCE_DIR="${PROJECT_SOURCE_DIR}" TRIHIT_BIN_DIR="${PROJECT_BINARY_DIR}/bin")

add_subdirectory(meshes)
add_subdirectory(processes)
