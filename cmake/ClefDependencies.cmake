# What Clef needs from the machine that compiles a program. An installed Clef looks again, so it records no path.

cmake_policy(VERSION 3.21...3.28)

# Leaves the variable named by <failure> empty, or says in it what is missing.
function(_clef_find_dependencies failure)
    set(text "")
    if(NOT TARGET OpenCL::Headers)
        # FindOpenCL would insist on a library to link; Clef loads OpenCL at run time and needs only the headers.
        find_path(CLEF_OPENCL_INCLUDE_DIR NAMES CL/cl.h OpenCL/cl.h
                  DOC "The folder that holds the Khronos C headers' CL/ folder")
        if(NOT CLEF_OPENCL_INCLUDE_DIR)
            string(CONCAT text "Clef needs the Khronos C headers, and CL/cl.h was not found. Install them "
                               "(opencl-c-headers on Debian and Ubuntu) or set CLEF_OPENCL_INCLUDE_DIR.")
        elseif(NOT APPLE AND NOT EXISTS "${CLEF_OPENCL_INCLUDE_DIR}/CL/cl.h")
            set(text "CLEF_OPENCL_INCLUDE_DIR is ${CLEF_OPENCL_INCLUDE_DIR}, which has no CL/cl.h.")
        endif()
    endif()
    set(${failure} "${text}" PARENT_SCOPE)
endfunction()

function(_clef_use_dependencies target)
    if(TARGET OpenCL::Headers)
        target_link_libraries(${target} INTERFACE $<BUILD_INTERFACE:OpenCL::Headers>)
    else()
        target_include_directories(${target} SYSTEM INTERFACE "$<BUILD_INTERFACE:${CLEF_OPENCL_INCLUDE_DIR}>")
    endif()
    _clef_list_system_libraries(libraries)
    foreach(library IN LISTS libraries)
        target_link_libraries(${target} INTERFACE $<BUILD_INTERFACE:${library}>)
    endforeach()
endfunction()

# Lists the libraries that hold dlopen and threads. Since glibc 2.34 both are empty, and linking them costs nothing.
# FindThreads would fail in a project with no language enabled, and would leave clef.pc right only for one glibc.
function(_clef_list_system_libraries result)
    set(libraries ${CMAKE_DL_LIBS})
    if(CMAKE_SYSTEM_NAME MATCHES "Linux|BSD")
        list(APPEND libraries pthread)
    endif()
    set(${result} "${libraries}" PARENT_SCOPE)
endfunction()
