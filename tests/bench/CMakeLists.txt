# Debian has neither Jolt nor Embree 4, so scripts/lib/peers.sh installs them in this folder. Embree's
# own package is not used, because its target and its cache entry have the names of Embree 3's.
set(peers ${PROJECT_BINARY_DIR}/peers)
find_package(Jolt QUIET CONFIG HINTS ${peers})
find_library(TRIHIT_EMBREE4 embree4 HINTS ${peers}/lib)
find_path(TRIHIT_EMBREE4_INCLUDE_DIR embree4/rtcore.h HINTS ${peers}/include)
if(Jolt_FOUND AND TRIHIT_EMBREE4 AND TRIHIT_EMBREE4_INCLUDE_DIR)
  add_subdirectory(motion)
endif()

add_subdirectory(engine)
add_subdirectory(service)
add_subdirectory(formats)
add_subdirectory(isolation)
add_subdirectory(languages)
