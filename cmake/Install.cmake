# Installs the headers, the module's source, the CMake package and the pkg-config file. The tree can be moved.

include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

# Nothing here is compiled, so it all goes under share/.
set(package_folder "${CMAKE_INSTALL_DATADIR}/cmake/clef")
set(staging "${PROJECT_BINARY_DIR}/to-install")

foreach(folder IN LISTS clef_header_folders)
    install(DIRECTORY "${folder}/clef" TYPE INCLUDE FILES_MATCHING PATTERN "*.hpp")
endforeach()

_clef_write_module("${staging}/clef.cppm" ${clef_header_folders})
install(FILES "${staging}/clef.cppm" DESTINATION "${CMAKE_INSTALL_DATADIR}/clef")

install(TARGETS clef clef_header_only EXPORT clefTargets INCLUDES DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
install(EXPORT clefTargets NAMESPACE clef:: DESTINATION "${package_folder}")

# A parent can export() a target that links to Clef only if Clef does likewise. Clef can't if it links in turn to an
# OpenCL::Headers of this build, which may be in no export set.
set(imported TRUE)
if(TARGET OpenCL::Headers)
    get_target_property(imported OpenCL::Headers IMPORTED)
endif()
if(imported AND NOT PROJECT_IS_TOP_LEVEL)
    export(EXPORT clefTargets NAMESPACE clef::)
endif()

configure_package_config_file(cmake/clefConfig.cmake.in "${staging}/clefConfig.cmake"
                              INSTALL_DESTINATION "${package_folder}" PATH_VARS CMAKE_INSTALL_INCLUDEDIR
                              NO_SET_AND_CHECK_MACRO)
write_basic_package_version_file("${staging}/clefConfigVersion.cmake" COMPATIBILITY SameMajorVersion ARCH_INDEPENDENT)
install(FILES "${staging}/clefConfig.cmake" "${staging}/clefConfigVersion.cmake"
              cmake/ClefAddKernels.cmake cmake/ClefDependencies.cmake cmake/ClefEmbedKernels.cmake cmake/ClefModule.cmake
              cmake/clef.cppm.in cmake/embedded.hpp.in cmake/WriteEmbeddedHeader.cmake
              cmake/InlineIncludes.cmake cmake/ParseKernel.cmake
        DESTINATION "${package_folder}")

file(RELATIVE_PATH pc_prefix "${CMAKE_INSTALL_FULL_DATADIR}/pkgconfig" "${CMAKE_INSTALL_PREFIX}")
file(RELATIVE_PATH pc_includedir "${CMAKE_INSTALL_PREFIX}" "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
string(REGEX REPLACE "/$" "" pc_prefix "${pc_prefix}")
_clef_list_system_libraries(pc_libs)
list(TRANSFORM pc_libs PREPEND -l)
list(JOIN pc_libs " " pc_libs)
configure_file(cmake/clef.pc.in "${staging}/clef.pc" @ONLY)
install(FILES "${staging}/clef.pc" DESTINATION "${CMAKE_INSTALL_DATADIR}/pkgconfig")
