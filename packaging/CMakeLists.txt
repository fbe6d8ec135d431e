# What `cmake --install` and `cpack` ship. An installation names no prefix, so it can be moved.
include(CMakePackageConfigHelpers)

install(TARGETS lockstep)
install(TARGETS lockstep_api EXPORT lockstep)
install(FILES ../README.md TYPE DOC)
install(DIRECTORY ../docs TYPE DOC)
install(FILES ../cases/hoisted-nneg.ll ../cases/clang-hoists-nneg.ll DESTINATION ${CMAKE_INSTALL_DOCDIR}/cases)
install(DIRECTORY ../api/example DESTINATION ${CMAKE_INSTALL_DOCDIR}/api)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/lockstep)
install(EXPORT lockstep NAMESPACE lockstep:: FILE lockstep-config.cmake DESTINATION ${package_folder})
write_basic_package_version_file(lockstep-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/lockstep-config-version.cmake DESTINATION ${package_folder})

file(RELATIVE_PATH way_to_prefix ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_PREFIX})
file(RELATIVE_PATH include_folder ${CMAKE_INSTALL_PREFIX} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(lockstep.pc.in lockstep.pc @ONLY)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/lockstep.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

# Installs as `name` in `folder` what the program prints for the words that follow.
function(install_printed name folder)
  add_custom_command(OUTPUT printed/${name} COMMAND ${CMAKE_COMMAND} -E make_directory printed
                     COMMAND lockstep ${ARGN} > printed/${name} DEPENDS lockstep)
  add_custom_target(lockstep_printed_${name} ALL DEPENDS printed/${name})
  install(FILES ${CMAKE_CURRENT_BINARY_DIR}/printed/${name} DESTINATION ${folder})
endfunction()

install_printed(lockstep.1 ${CMAKE_INSTALL_MANDIR}/man1 manual)
install_printed(lockstep.bash ${CMAKE_INSTALL_DATADIR}/bash-completion/completions completions bash)
install_printed(_lockstep ${CMAKE_INSTALL_DATADIR}/zsh/vendor-completions completions zsh)
install_printed(lockstep.fish ${CMAKE_INSTALL_DATADIR}/fish/vendor_completions.d completions fish)

if(CMAKE_SOURCE_DIR STREQUAL PROJECT_SOURCE_DIR)
  set(CPACK_GENERATOR DEB)
  set(CPACK_STRIP_FILES ON)
  set(CPACK_PACKAGE_CONTACT "The lockstep project")
  set(CPACK_PACKAGE_DESCRIPTION
      "lockstep proves that optimized LLVM IR, or its x86-64 or AMDGPU assembly,\nrefines the original, or shows an input on which it does not.")
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SECTION devel)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  # Z3 is opened at run time, so no tool can see that it is needed.
  set(CPACK_DEBIAN_PACKAGE_DEPENDS libz3-4)
  set(CPACK_DEBIAN_PACKAGE_SUGGESTS "clang, llvm, binutils")
  set(CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA ${CMAKE_CURRENT_SOURCE_DIR}/triggers)
  include(CPack)
endif()
