# `cpack` packs what `cmake --install` installs: as a .tar.gz, and where dpkg is at hand as a .deb too.

set(CPACK_GENERATOR TGZ)
find_program(CLEF_DPKG dpkg)
mark_as_advanced(CLEF_DPKG)
if(CLEF_DPKG)
    list(APPEND CPACK_GENERATOR DEB)
endif()

set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_PACKAGE_VENDOR "The Clef project")
set(CPACK_PACKAGE_CONTACT "${CPACK_PACKAGE_VENDOR}")
set(CPACK_PACKAGE_DESCRIPTION "OpenCL for C++20, generated from the Khronos registry.")
set(CPACK_STRIP_FILES ON)

set(CPACK_DEBIAN_PACKAGE_NAME libclef-dev)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION libdevel)
set(CPACK_DEBIAN_PACKAGE_DEPENDS opencl-c-headers)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "ocl-icd-libopencl1 | libopencl1")
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)

# CPack's source package would take in everything that Git ignores; `git archive` is the way to one.
set(CPACK_SOURCE_GENERATOR "")
set(CPACK_SOURCE_OUTPUT_CONFIG_FILE "${PROJECT_BINARY_DIR}/CMakeFiles/unused-source-package.cmake")

include(CPack)
