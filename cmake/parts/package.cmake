# What `cmake --install` and the .deb hold. Contracts and known issues are inside the program; the
# copies under share/ are there to be read and to start one's own from.
if(NOT ASSAY_SANITIZE AND NOT ASSAY_FUZZ)
    add_executable(describe_commands packaging/describe_commands.c)
    target_link_libraries(describe_commands PRIVATE assay_core)
    add_custom_command(
        OUTPUT assay.1 assay.bash
        COMMAND describe_commands ${PROJECT_SOURCE_DIR}/packaging/completion.bash assay.bash assay.1
        DEPENDS describe_commands packaging/completion.bash
        VERBATIM)
    add_custom_target(manual ALL DEPENDS assay.1 assay.bash)
    install(FILES ${PROJECT_BINARY_DIR}/assay.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
    install(FILES ${PROJECT_BINARY_DIR}/assay.bash RENAME assay
            DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
endif()

install(TARGETS assay)
install(DIRECTORY contracts known-issues DESTINATION ${CMAKE_INSTALL_DATADIR}/assay OPTIONAL)
install(DIRECTORY docs DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(FILES README.md DESTINATION ${CMAKE_INSTALL_DOCDIR} OPTIONAL)
install(FILES LICENSE DESTINATION ${CMAKE_INSTALL_DOCDIR} RENAME copyright)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The assay authors" CACHE STRING "The .deb's Maintainer field")
set(CPACK_PACKAGE_DESCRIPTION
"assay runs math functions, conversions, atomics, FFTs and dense solvers on
OpenCL, CUDA, HIP and SYCL devices, judges the results by what the vendor or
the standard promises, and names the layer at fault.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_ASSAY_BUILD_DIR ${PROJECT_BINARY_DIR})
set(CPACK_PROJECT_CONFIG_FILE ${PROJECT_SOURCE_DIR}/packaging/depends.cmake)
# These are loaded at run time, so dpkg-shlibdeps cannot see them.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "ocl-icd-libopencl1 | libopencl1, libfftw3-double3, libfftw3-long3")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "pocl-opencl-icd | opencl-icd, gcc | c-compiler, libc6-dev, liblapack3, libflint-arb2 | libflint-dev")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "bash-completion, libclfft2, libopenblas0, oclgrind")
include(CPack)
