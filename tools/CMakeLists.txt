add_executable(clef-info clef-info/main.cpp)
target_link_libraries(clef-info PRIVATE clef::clef)
