if(CLEF_BUILD_TOOLS)
    add_executable(clef-info clef-info/main.cpp)
    target_link_libraries(clef-info PRIVATE clef::clef)
    if(CLEF_INSTALL)
        install(TARGETS clef-info)
    endif()
endif()

# An installed Clef spares its users from building the tool. One for another machine would be of no use to them.
if(CLEF_INSTALL AND NOT CMAKE_CROSSCOMPILING)
    add_subdirectory(embed)
endif()
