include(${PROJECT_SOURCE_DIR}/cmake/TestSuite.cmake)
add_subdirectory(fake_driver)
add_subdirectory(support)
add_subdirectory(proofs)
add_subdirectory(fake/parts)

clef_add_suite(unit FILE_LIBRARIES c_headers=clef_header_checks)
clef_add_suite(real REAL_DRIVERS FILE_LIBRARIES getters_against_c=clef_getter_checks)
clef_add_suite(fake FAKE_DRIVER FILE_LIBRARIES extension_calls=clef_extension_calls answers=clef_width_checks processes=clef_plugins)
