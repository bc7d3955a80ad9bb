# Installs the library, its headers and sources, the CMake package and the pkg-config files. The tree can be moved.

include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(package_folder "${CMAKE_INSTALL_LIBDIR}/cmake/clef")
set(source_folder "${CMAKE_INSTALL_DATADIR}/clef")
set(staging "${PROJECT_BINARY_DIR}/to-install")

foreach(folder IN LISTS clef_header_folders)
    install(DIRECTORY "${folder}/clef" TYPE INCLUDE FILES_MATCHING PATTERN "*.hpp")
endforeach()

# What a user's project may compile for itself: the module, the library, and the tool that embeds kernels.
_clef_write_module("${staging}/clef.cppm" ${clef_header_folders})
install(FILES "${staging}/clef.cppm" DESTINATION "${source_folder}")
install(DIRECTORY src DESTINATION "${source_folder}")
install(DIRECTORY tools/embed DESTINATION "${source_folder}/tools")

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
                              INSTALL_DESTINATION "${package_folder}" NO_SET_AND_CHECK_MACRO
                              PATH_VARS CMAKE_INSTALL_INCLUDEDIR CMAKE_INSTALL_DATADIR CMAKE_INSTALL_LIBEXECDIR)
write_basic_package_version_file("${staging}/clefConfigVersion.cmake" COMPATIBILITY SameMajorVersion)
install(FILES "${staging}/clefConfig.cmake" "${staging}/clefConfigVersion.cmake"
              cmake/ClefAddKernels.cmake cmake/ClefDependencies.cmake cmake/ClefEmbedKernels.cmake
              cmake/ClefEmbedTool.cmake cmake/ClefFunctions.cmake cmake/ClefLibrary.cmake cmake/ClefModule.cmake
              cmake/clef.cppm.in
        DESTINATION "${package_folder}")

# Installs <name>.pc into pkgconfig/ of <parent>, which is DATADIR or LIBDIR.
function(_clef_install_pkg_config name parent)
    file(RELATIVE_PATH pc_prefix "${CMAKE_INSTALL_FULL_${parent}}/pkgconfig" "${CMAKE_INSTALL_PREFIX}")
    string(REGEX REPLACE "/$" "" pc_prefix "${pc_prefix}")
    file(RELATIVE_PATH pc_includedir "${CMAKE_INSTALL_PREFIX}" "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
    file(RELATIVE_PATH pc_libdir "${CMAKE_INSTALL_PREFIX}" "${CMAKE_INSTALL_FULL_LIBDIR}")
    _clef_list_system_libraries(pc_libs)
    list(TRANSFORM pc_libs PREPEND -l)
    list(JOIN pc_libs " " pc_libs)
    configure_file(cmake/${name}.pc.in "${staging}/${name}.pc" @ONLY)
    install(FILES "${staging}/${name}.pc" DESTINATION "${CMAKE_INSTALL_${parent}}/pkgconfig")
endfunction()

_clef_install_pkg_config(clef DATADIR)
_clef_install_pkg_config(clef-compiled LIBDIR)
