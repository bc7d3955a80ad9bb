# Provides clef-embed, the program behind clef_embed_kernels, for the machine that runs the build.

cmake_policy(VERSION 3.21...3.28)

# Sets <result> to the program's path. Whatever runs it must depend on the target clef_embed_tool.
function(_clef_provide_embed_tool result)
    if(NOT TARGET clef_embed_tool)
        set(suffix "")
        if(CMAKE_HOST_WIN32)
            set(suffix .exe)
        endif()
        # An installed Clef has the program, unless it was cross-compiled. It may still be for another machine.
        get_property(tool GLOBAL PROPERTY _CLEF_EMBED_TOOL)
        set(status "not installed")
        if(tool)
            string(APPEND tool "${suffix}")
            execute_process(COMMAND "${tool}" --help RESULT_VARIABLE status OUTPUT_QUIET ERROR_QUIET)
        endif()
        if(status EQUAL 0)
            add_custom_target(clef_embed_tool)
        else()
            set(tool "${CMAKE_BINARY_DIR}/clef_embed_tool.build/clef-embed${suffix}")
            _clef_build_embed_tool("${tool}")
        endif()
        set_property(TARGET clef_embed_tool PROPERTY _CLEF_PATH "${tool}")
    endif()
    get_target_property(tool clef_embed_tool _CLEF_PATH)
    set(${result} "${tool}" PARENT_SCOPE)
endfunction()

# Builds it as a project of its own, since a project has only one C++ compiler, and that may be for another machine.
function(_clef_build_embed_tool tool)
    set(options -DCMAKE_BUILD_TYPE=MinSizeRel -DCMAKE_CONFIGURATION_TYPES=MinSizeRel)
    if(CLEF_HOST_CXX_COMPILER)
        list(APPEND options "-DCMAKE_CXX_COMPILER=${CLEF_HOST_CXX_COMPILER}")
    elseif(CMAKE_CXX_COMPILER AND NOT CMAKE_CROSSCOMPILING)
        # The compiler may need the flags, to find its standard library.
        foreach(name CXX_COMPILER CXX_COMPILER_ARG1 CXX_FLAGS EXE_LINKER_FLAGS)
            list(APPEND options "-DCMAKE_${name}=${CMAKE_${name}}")
        endforeach()
    endif()
    # These would describe the target, or tie the inner Make to the outer one's jobs.
    set(unset CMAKE_TOOLCHAIN_FILE CXX CXXFLAGS LDFLAGS SDKROOT MAKEFLAGS MAKELEVEL)
    list(TRANSFORM unset PREPEND --unset=)
    set(cmake "${CMAKE_COMMAND}" -E env ${unset} "${CMAKE_COMMAND}")

    get_property(sources GLOBAL PROPERTY _CLEF_SOURCE_FOLDER)
    get_property(header_folders GLOBAL PROPERTY _CLEF_HEADER_FOLDERS)
    list(TRANSFORM header_folders APPEND /clef OUTPUT_VARIABLE patterns)
    list(APPEND patterns "${sources}/tools/embed")
    list(TRANSFORM patterns REPLACE "[][*?]" "[\\0]")
    list(TRANSFORM patterns APPEND "/*.?pp")
    file(GLOB_RECURSE inputs ${patterns})

    cmake_path(GET tool PARENT_PATH folder)
    add_custom_command(
        OUTPUT "${tool}"
        COMMAND ${cmake} -S "${sources}/tools/embed" -B "${folder}" -G "${CMAKE_GENERATOR}" --no-warn-unused-cli
                --log-level=WARNING "-DCMAKE_MAKE_PROGRAM=${CMAKE_MAKE_PROGRAM}" ${options}
                "-DHEADER_FOLDERS=$<TARGET_PROPERTY:clef::header_only,INTERFACE_INCLUDE_DIRECTORIES>"
        COMMAND ${cmake} --build "${folder}" --config MinSizeRel
        COMMAND "${CMAKE_COMMAND}" -E touch_nocreate "${tool}"
        DEPENDS ${inputs}
        COMMENT "Making clef-embed for this machine"
        VERBATIM)
    add_custom_target(clef_embed_tool DEPENDS "${tool}")
endfunction()
