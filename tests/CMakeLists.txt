include(${PROJECT_SOURCE_DIR}/cmake/TestSuite.cmake)
add_subdirectory(support)

clef_add_suite(unit)
clef_add_suite(real REAL_DRIVERS)
