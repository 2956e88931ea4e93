# What `cmake --install` adds to the targets' own files: the package that find_package(trihit)
# reads, the examples, a systemd unit and the samples.

include(CMakePackageConfigHelpers)

set(installed_components engine)
if(NOT TRIHIT_ENGINE_ONLY)
  list(APPEND installed_components client formats querier)
endif()

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/trihit)
install(EXPORT trihit_targets NAMESPACE trihit:: FILE trihitTargets.cmake DESTINATION ${package_dir})
if(NOT TRIHIT_ENGINE_ONLY)
  # The shared library is a package of its own, which the static ones must not need.
  install(EXPORT trihit_c_targets NAMESPACE trihit:: FILE trihitCTargets.cmake DESTINATION ${package_dir})
  install(DIRECTORY client/examples api/csharp client/python DESTINATION ${CMAKE_INSTALL_DATADIR}/trihit
    REGEX "/(node_modules|bin|obj|build|__pycache__|package-lock.json|[^/]*egg-info)$" EXCLUDE)
endif()
configure_package_config_file(cmake/trihitConfig.cmake.in trihitConfig.cmake
  INSTALL_DESTINATION ${package_dir})
write_basic_package_version_file(trihitConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${PROJECT_BINARY_DIR}/trihitConfig.cmake ${PROJECT_BINARY_DIR}/trihitConfigVersion.cmake
  DESTINATION ${package_dir})

if(TRIHIT_BUILD_PROGRAMS)
  # systemd looks in lib/, whatever CMAKE_INSTALL_LIBDIR is.
  install(FILES cmake/packaging/trihitd.service DESTINATION lib/systemd/system COMPONENT programs)
  install(DIRECTORY samples/ DESTINATION ${CMAKE_INSTALL_DATADIR}/trihit COMPONENT programs
    FILES_MATCHING PATTERN *.obj PATTERN *.json)
  if(PROJECT_IS_TOP_LEVEL)
    include(cmake/packaging/Debian.cmake)
  endif()
endif()
