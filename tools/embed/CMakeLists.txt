# clef-embed, the build step behind clef_embed_kernels. It is built with a Clef that is to be installed, or as a project
# of its own by a user's build, for the machine that runs that build.
cmake_minimum_required(VERSION 3.21...3.28)
project(clef_embed LANGUAGES CXX)

add_executable(clef-embed main.cpp)
target_compile_features(clef-embed PRIVATE cxx_std_20)
set_target_properties(clef-embed PROPERTIES CXX_SCAN_FOR_MODULES OFF)
if(MSVC)
    target_compile_options(clef-embed PRIVATE /EHsc)
else()
    target_compile_options(clef-embed PRIVATE -fexceptions $<$<CONFIG:>:-O1>)
endif()

if(NOT PROJECT_IS_TOP_LEVEL)
    target_link_libraries(clef-embed PRIVATE clef::header_only)
    install(TARGETS clef-embed DESTINATION "${CMAKE_INSTALL_LIBEXECDIR}/clef")
    return()
endif()

# In a cross build one of the HEADER_FOLDERS may be the target's /usr/include, so only these parts of each are copied.
# The first folder that has a header wins, as it would on the include path.
list(REVERSE HEADER_FOLDERS)
foreach(folder IN LISTS HEADER_FOLDERS)
    foreach(part clef CL)
        if(IS_DIRECTORY "${folder}/${part}")
            file(COPY "${folder}/${part}/" DESTINATION "include/${part}" FILES_MATCHING REGEX "\\.h(pp)?$")
        endif()
    endforeach()
endforeach()
target_include_directories(clef-embed PRIVATE "${PROJECT_BINARY_DIR}/include")
# The user's warnings are not for this program, and the expression keeps a configuration's name out of its path.
target_compile_options(clef-embed PRIVATE -w)
set_target_properties(clef-embed PROPERTIES RUNTIME_OUTPUT_DIRECTORY "$<1:${PROJECT_BINARY_DIR}>")
