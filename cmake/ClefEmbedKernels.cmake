# clef_embed_kernels(<target> <file>... [PREFIX <text>] [INCLUDE_DIRS <folder>...])
#
# Gives the target's sources a header for each file. For saxpy.cl it is <clef/embedded/saxpy_cl.hpp>, which defines
# clef::embedded::saxpy_cl: a std::string_view, or for a .spv file a std::array of words. PREFIX goes before each name.
#
# Each #include is replaced by its file, from beside the including file or from INCLUDE_DIRS. Without INCLUDE_DIRS, an
# include stays if its file isn't found or is embedded in the target too, since the program may supply it.

cmake_policy(VERSION 3.21...3.28)

function(clef_embed_kernels target)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" PREFIX INCLUDE_DIRS)
    if(NOT TARGET "${target}")
        message(FATAL_ERROR "clef_embed_kernels: the first argument must be a target, and '${target}' is not one.")
    endif()
    get_target_property(imported ${target} IMPORTED)
    get_target_property(aliased ${target} ALIASED_TARGET)
    if(imported)
        message(FATAL_ERROR "clef_embed_kernels: ${target} is imported, so this project compiles nothing for it.")
    elseif(aliased)
        set(target ${aliased})
    endif()
    if(arg_KEYWORDS_MISSING_VALUES)
        list(GET arg_KEYWORDS_MISSING_VALUES 0 keyword)
        message(FATAL_ERROR "clef_embed_kernels: ${keyword} needs a value.")
    elseif("${arg_UNPARSED_ARGUMENTS}" STREQUAL "")
        message(FATAL_ERROR "clef_embed_kernels: no files were given for ${target}.")
    endif()

    set(include_dirs "")
    foreach(directory IN LISTS arg_INCLUDE_DIRS)
        cmake_path(ABSOLUTE_PATH directory NORMALIZE)
        list(APPEND include_dirs "${directory}")
    endforeach()

    _clef_provide_embed_tool(tool)
    _clef_embedding_folder(${target} folder)
    set(headers "")
    foreach(given IN LISTS arg_UNPARSED_ARGUMENTS)
        _clef_locate_kernel(clef_embed_kernels "${given}" file)
        _clef_name_kernel("${file}" "${arg_PREFIX}" name)

        # Names that differ only in case would be one header on Windows and macOS.
        string(TOLOWER "_CLEF_EMBEDDED_AS_${name}" claim)
        get_target_property(owner ${target} ${claim})
        if(owner STREQUAL file)
            continue()
        elseif(owner)
            message(FATAL_ERROR "clef_embed_kernels: these would both be clef::embedded::${name} in ${target}. Rename "
                                "one, or embed it in a call of its own with a PREFIX.\n  ${owner}\n  ${file}")
        endif()
        set_property(TARGET ${target} PROPERTY ${claim} "${file}")
        set_property(TARGET ${target} APPEND PROPERTY _CLEF_EMBEDDED_FILES "${file}")

        set(header "${folder}/${name}.hpp")
        add_custom_command(
            OUTPUT "${header}"
            COMMAND "${tool}" "${file}" "${header}" "${CMAKE_SOURCE_DIR}" "${folder}/files.txt" ${include_dirs}
            DEPENDS "${file}" "${tool}" "${folder}/files.txt"
            DEPFILE "${header}.d"
            COMMENT "Embedding ${name} in ${target}"
            VERBATIM)
        list(APPEND headers "${header}")
    endforeach()

    if(headers)
        # Only a target of this directory can run its rules, and the caller's may belong to another.
        list(GET headers 0 first)
        cmake_path(GET first STEM first)
        # The Makefile generators would remember a file that is gone, and run the rule in every build.
        set(remembered "${CMAKE_CURRENT_BINARY_DIR}/CMakeFiles/${target}.embed.${first}.dir/compiler_depend.internal")
        foreach(header IN LISTS headers)
            add_custom_command(OUTPUT "${header}" APPEND COMMAND "${CMAKE_COMMAND}" -E rm -f "${remembered}")
        endforeach()
        add_custom_target(${target}.embed.${first} DEPENDS ${headers})
        add_dependencies(${target}.embed.${first} clef_embed_tool)
        add_dependencies(${target} ${target}.embed.${first})
        set_property(TARGET ${target} APPEND PROPERTY _CLEF_EMBEDDED_HEADERS ${headers})
    endif()
endfunction()

# Each target has a folder of its own, so that two can use one name for different files.
function(_clef_embedding_folder target result)
    get_target_property(root ${target} BINARY_DIR)
    string(APPEND root "/clef_embedded/${target}")
    set(${result} "${root}/clef/embedded" PARENT_SCOPE)

    get_target_property(headers ${target} _CLEF_EMBEDDED_HEADERS)
    if(NOT headers)
        get_target_property(type ${target} TYPE)
        set(scope PRIVATE)
        if(type STREQUAL "INTERFACE_LIBRARY")
            set(scope INTERFACE)
        endif()
        target_include_directories(${target} ${scope} "$<BUILD_INTERFACE:${root}>")
        file(GENERATE OUTPUT "${root}/clef/embedded/files.txt"
             CONTENT "$<JOIN:$<TARGET_PROPERTY:${target},_CLEF_EMBEDDED_FILES>,\n>")
        cmake_language(EVAL CODE "cmake_language(DEFER DIRECTORY [==[${CMAKE_SOURCE_DIR}]==]
                                                 CALL _clef_remove_stale_headers [==[${target}]==])")
    endif()
endfunction()

# The header of a file that is no longer listed would go on compiling, with its old contents.
function(_clef_remove_stale_headers target)
    _clef_embedding_folder(${target} folder)
    get_target_property(wanted ${target} _CLEF_EMBEDDED_HEADERS)
    string(REGEX REPLACE "[][*?]" "[\\0]" literal_folder "${folder}")
    file(GLOB stale "${literal_folder}/*.hpp")
    list(REMOVE_ITEM stale ${wanted})
    if(stale)
        file(REMOVE ${stale})
    endif()
endfunction()

# Looks where CMake looks for a source: in the current source directory, then in the current build directory.
function(_clef_locate_kernel caller given result)
    foreach(base "${CMAKE_CURRENT_SOURCE_DIR}" "${CMAKE_CURRENT_BINARY_DIR}")
        cmake_path(ABSOLUTE_PATH given BASE_DIRECTORY "${base}" NORMALIZE OUTPUT_VARIABLE file)
        get_source_file_property(generated "${file}" GENERATED)
        if(IS_DIRECTORY "${file}")
            message(FATAL_ERROR "${caller}: this is a folder; list the files in it.\n  ${file}")
        elseif(generated OR EXISTS "${file}")
            set(${result} "${file}" PARENT_SCOPE)
            return()
        endif()
    endforeach()
    cmake_path(ABSOLUTE_PATH given NORMALIZE)
    message(FATAL_ERROR "${caller}: there is no such file. If the build makes it, put its add_custom_command "
                        "before this call.\n  ${given}")
endfunction()

function(_clef_name_kernel file prefix result)
    cmake_path(GET file FILENAME name)
    # The extension keeps the name from being a keyword or a macro, such as `default` or `linux`.
    if(NOT name MATCHES ".\\.[A-Za-z0-9]+$")
        message(FATAL_ERROR "clef_embed_kernels: this file needs an extension, such as .cl or .spv.\n  ${file}")
    endif()
    string(REGEX REPLACE "[^A-Za-z0-9]+" _ name "${prefix}${name}")
    string(MAKE_C_IDENTIFIER "${name}" name)
    set(${result} ${name} PARENT_SCOPE)
endfunction()
