# What `cmake --install` and CPack install. The shim and the audit library have rules of their own.
include(CMakePackageConfigHelpers)

# Clang's libraries are looked for beside the installation first, as in a conda environment.
set(programs streamtidy streamtidy-clangd)
set_target_properties(${programs} PROPERTIES INSTALL_RPATH "$ORIGIN/../lib;${LLVM_LIBRARY_DIR}")
install(TARGETS ${programs} EXPORT streamtidy)
install(TARGETS streamtidy-plugin DESTINATION lib)
install(DIRECTORY tool/nvcc/include DESTINATION share/streamtidy)
install(FILES LICENSE DESTINATION share/streamtidy)
install(DIRECTORY docs DESTINATION share/doc/streamtidy)
install(FILES README.md CHANGELOG.md LICENSE DESTINATION share/doc/streamtidy)

set(package_dir share/cmake/streamtidy)
write_basic_package_version_file(streamtidy-config-version.cmake
  COMPATIBILITY SameMinorVersion ARCH_INDEPENDENT)
install(EXPORT streamtidy NAMESPACE streamtidy:: FILE streamtidy-targets.cmake
  DESTINATION ${package_dir})
install(FILES cmake/streamtidy-config.cmake cmake/Streamtidy.cmake
  ${PROJECT_BINARY_DIR}/streamtidy-config-version.cmake DESTINATION ${package_dir})

set(CPACK_GENERATOR TGZ)
set(CPACK_PACKAGE_FILE_NAME streamtidy-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_PACKAGE_CONTACT "The streamtidy project")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY
  "finds and fixes default-stream work and 32-bit index faults in CUDA C++")
set(CPACK_PACKAGE_DESCRIPTION
  "A command-line tool, a clang-tidy plugin, a clangd with the same checks, and
onstream, the header-only library that fixed code uses. It needs the headers of
CUDA Toolkit 12 or 13, from NVIDIA's packages or any other source.")
set(CPACK_STRIP_FILES ON)

# A .deb can only depend on an LLVM that came from one.
if(LLVM_INSTALL_PREFIX MATCHES "^(/usr)?/lib/llvm-22$")
  list(APPEND CPACK_GENERATOR DEB)
endif()
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# dpkg-shlibdeps can miss libLLVM, which the programs may reach through a symlink.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "libllvm22, libclang-common-22-dev, g++ | libstdc++-dev")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "clang-tidy-22, cuda-toolkit")
include(CPack)
