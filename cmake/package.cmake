# Installing, and the files by which others find what was installed. No path in them depends on the prefix.
include(CMakePackageConfigHelpers)

set_target_properties(sparse PROPERTIES SPARSE_TARGET ${SPARSE_TARGET} EXPORT_PROPERTIES SPARSE_TARGET)
install(TARGETS sparse EXPORT sparse INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY library/include/ TYPE INCLUDE)
install(FILES LICENSE.md README.md TYPE DOC)
install(DIRECTORY docs TYPE DOC PATTERN Doxyfile EXCLUDE)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/sparse)
install(EXPORT sparse FILE sparse-config.cmake NAMESPACE sparse:: DESTINATION ${package_folder})
write_basic_package_version_file(sparse-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${PROJECT_BINARY_DIR}/sparse-config-version.cmake DESTINATION ${package_folder})

file(RELATIVE_PATH to_headers ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})
file(CONFIGURE OUTPUT sparse.pc @ONLY CONTENT [[
Name: sparse
Description: @PROJECT_DESCRIPTION@
Version: @PROJECT_VERSION@
Cflags: -I${pcfiledir}/@to_headers@
Libs: -L${pcfiledir}/.. -lsparse
]])
install(FILES ${PROJECT_BINARY_DIR}/sparse.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR TGZ DEB)
  set(CPACK_PACKAGE_NAME libsparse-${SPARSE_TARGET})
  set(CPACK_PACKAGE_CONTACT "The libsparse authors")
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  include(CPack)
endif()
