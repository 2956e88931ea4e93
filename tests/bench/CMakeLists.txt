add_subdirectory(engine)
add_subdirectory(service)
add_subdirectory(formats)
add_subdirectory(isolation)

# Debian has no Jolt, so scripts/bench.sh installs it in this folder.
find_package(Jolt QUIET CONFIG HINTS ${PROJECT_BINARY_DIR}/jolt)
if(Jolt_FOUND)
  add_subdirectory(motion)
endif()
