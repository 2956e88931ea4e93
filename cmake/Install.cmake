# The CMake package that find_package(trihit) reads.

include(CMakePackageConfigHelpers)

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/trihit)
install(EXPORT trihit_targets NAMESPACE trihit:: FILE trihitTargets.cmake DESTINATION ${package_dir})
configure_package_config_file(cmake/trihitConfig.cmake.in trihitConfig.cmake
  INSTALL_DESTINATION ${package_dir})
write_basic_package_version_file(trihitConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${PROJECT_BINARY_DIR}/trihitConfig.cmake ${PROJECT_BINARY_DIR}/trihitConfigVersion.cmake
  DESTINATION ${package_dir})
