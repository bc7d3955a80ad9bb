# For CMAKE_PROJECT_INCLUDE: builds the fake suite as one translation unit, which costs a fraction of one for each file.
cmake_language(DEFER CALL set_target_properties fake PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)

if(MINGW)
    # Debian's MinGW ignores -fuse-ld, so Clang drives lld, over GCC's own libraries.
    execute_process(COMMAND ${CMAKE_CXX_COMPILER} -print-libgcc-file-name OUTPUT_VARIABLE libgcc)
    cmake_path(GET libgcc PARENT_PATH gcc_libraries)
    string(REPLACE "<CMAKE_CXX_COMPILER> <FLAGS>"
        "clang++ --target=x86_64-w64-mingw32 -fuse-ld=lld -pthread -L${gcc_libraries}"
        CMAKE_CXX_LINK_EXECUTABLE "${CMAKE_CXX_LINK_EXECUTABLE}")
endif()
