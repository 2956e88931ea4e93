# `cpack` makes three packages, so that a server needs no compiler and a game needs no server.

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The trihit project")
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR}/packages)
set(CPACK_STRIP_FILES ON)
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)

set(CPACK_DEBIAN_PROGRAMS_PACKAGE_NAME trihit)
set(CPACK_DEBIAN_PROGRAMS_DESCRIPTION
  "The server trihitd, its command-line client trihit and the load tester trihit-load.")
set(CPACK_DEBIAN_PROGRAMS_PACKAGE_SECTION net)
set(CPACK_DEBIAN_PROGRAMS_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PROGRAMS_PACKAGE_RECOMMENDS "bash-completion, ca-certificates, fonts-dejavu-core")
set(CPACK_DEBIAN_PROGRAMS_PACKAGE_CONTROL_EXTRA
  ${CMAKE_CURRENT_LIST_DIR}/postinst ${CMAKE_CURRENT_LIST_DIR}/prerm)
set(CPACK_DEBIAN_PROGRAMS_PACKAGE_CONTROL_STRICT_PERMISSION ON)

set(CPACK_DEBIAN_LIBRARY_PACKAGE_NAME libtrihit1)
set(CPACK_DEBIAN_LIBRARY_DESCRIPTION "The shared library of the C API, which C# programs use too.")
set(CPACK_DEBIAN_LIBRARY_PACKAGE_SECTION libs)
set(CPACK_DEBIAN_LIBRARY_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)

set(CPACK_DEBIAN_DEVELOPMENT_PACKAGE_NAME libtrihit-dev)
set(CPACK_DEBIAN_DEVELOPMENT_DESCRIPTION
  "Headers, static libraries, .proto files, examples, and files for CMake and pkg-config.
All but trihit::engine need the recommended packages.")
set(CPACK_DEBIAN_DEVELOPMENT_PACKAGE_SECTION libdevel)
set(CPACK_DEBIAN_DEVELOPMENT_PACKAGE_DEPENDS "libfmt-dev, libhwy-dev")
set(CPACK_DEBIAN_DEVELOPMENT_PACKAGE_RECOMMENDS
  "libdraco-dev, libgrpc++-dev, libmeshoptimizer-dev, libpng-dev, libprotobuf-dev, libssl-dev, \
libtinygltf-dev, libtrihit1, pkg-config")

include(CPack)
