# For CMAKE_PROJECT_INCLUDE: builds the fake suite as one translation unit, which costs a fraction of one for each file.
cmake_language(DEFER CALL set_target_properties fake PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
