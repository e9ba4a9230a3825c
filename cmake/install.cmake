# What `cmake --install` and CPack lay out. Each part finds the others by a relative path, so the
# prefix may be moved.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/raylane)
set(pc_dir ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig)

install(TARGETS raylane EXPORT raylane INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
set_target_properties(raylane PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
install(DIRECTORY core/include/ TYPE INCLUDE)
install(FILES LICENSE TYPE DOC)

if(TARGET raylane_cli)
  file(RELATIVE_PATH bin_to_lib ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
  set_target_properties(raylane_cli PROPERTIES
    INSTALL_RPATH $ORIGIN/${bin_to_lib} INSTALL_RPATH_USE_LINK_PATH ON)
  install(TARGETS raylane_cli)
  install(FILES ${PROJECT_BINARY_DIR}/scene.schema.json DESTINATION ${CMAKE_INSTALL_DATADIR}/raylane OPTIONAL)
endif()

# The library's dependencies are all private, so the exported target is the whole package.
install(EXPORT raylane NAMESPACE raylane:: FILE raylaneConfig.cmake DESTINATION ${package_dir})
write_basic_package_version_file(raylaneConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(FILES ${PROJECT_BINARY_DIR}/raylaneConfigVersion.cmake DESTINATION ${package_dir})

file(RELATIVE_PATH pc_to_include ${pc_dir} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(cmake/raylane.pc.in raylane.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/raylane.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR DEB)
  set(CPACK_PACKAGE_CONTACT "The raylane project")
  set(CPACK_PACKAGE_DESCRIPTION "The raylane command, and the library with its C and C++ headers.")
  set(CPACK_STRIP_FILES ON)
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
  include(CPack)
endif()
