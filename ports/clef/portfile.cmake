# An overlay port that installs the checkout it lies in. A registry's copy would call vcpkg_from_git here instead.
get_filename_component(SOURCE_PATH "${CURRENT_PORT_DIR}/../.." ABSOLUTE)
if(NOT EXISTS "${SOURCE_PATH}/include/clef/clef.hpp")
    message(FATAL_ERROR "This port installs the Clef checkout around it, and ${SOURCE_PATH} is not one. "
                        "Pass the checkout's own ports folder to --overlay-ports.")
endif()

vcpkg_check_linkage(ONLY_STATIC_LIBRARY)
vcpkg_cmake_configure(SOURCE_PATH "${SOURCE_PATH}" OPTIONS -DBUILD_TESTING=OFF -DCLEF_BUILD_TOOLS=OFF)
vcpkg_cmake_install()
vcpkg_cmake_config_fixup(CONFIG_PATH lib/cmake/clef)

# vcpkg keeps a pkg-config file under lib/ if it names a library.
file(RENAME "${CURRENT_PACKAGES_DIR}/share/pkgconfig/clef.pc" "${CURRENT_PACKAGES_DIR}/lib/pkgconfig/clef.pc")
foreach(folder share/pkgconfig debug/include debug/libexec debug/share)
    file(REMOVE_RECURSE "${CURRENT_PACKAGES_DIR}/${folder}")
endforeach()
vcpkg_fixup_pkgconfig()

file(INSTALL "${CURRENT_PORT_DIR}/usage" DESTINATION "${CURRENT_PACKAGES_DIR}/share/${PORT}")

# Clef has no licence yet. Put its text in LICENSE, at the checkout's root, and name it under "license" in vcpkg.json.
if(EXISTS "${SOURCE_PATH}/LICENSE")
    vcpkg_install_copyright(FILE_LIST "${SOURCE_PATH}/LICENSE")
else()
    file(WRITE "${CURRENT_PACKAGES_DIR}/share/${PORT}/copyright" "Clef's owner has not chosen a licence yet.\n")
endif()
