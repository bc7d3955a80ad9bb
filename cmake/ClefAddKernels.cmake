# clef_add_kernels(<target> NAME <name> SOURCES <file>... [INCLUDE_DIRS <folder>...] [DEFINES <name>[=<value>]...]
#                  [STD <version>] [WITHOUT <extension>...] [ADDRESS_BITS 32|64])
#
# Runs `clefgen kernels` in the build, and gives the target's sources the header "<name>.hpp".

cmake_policy(VERSION 3.21...3.28)

function(clef_add_kernels target)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "NAME;STD;ADDRESS_BITS" "SOURCES;INCLUDE_DIRS;DEFINES;WITHOUT")
    if(NOT TARGET "${target}")
        message(FATAL_ERROR "clef_add_kernels: the first argument must be a target, and '${target}' is not one.")
    elseif(DEFINED arg_UNPARSED_ARGUMENTS)
        message(FATAL_ERROR "clef_add_kernels: '${arg_UNPARSED_ARGUMENTS}' follows no keyword that takes it.")
    elseif(NOT arg_NAME MATCHES "^[A-Za-z][A-Za-z0-9_]*$")
        message(FATAL_ERROR "clef_add_kernels: NAME must give the name of a C++ namespace.")
    elseif(NOT DEFINED arg_SOURCES)
        message(FATAL_ERROR "clef_add_kernels: SOURCES must list the files of ${arg_NAME}.")
    endif()
    get_target_property(aliased ${target} ALIASED_TARGET)
    if(aliased)
        set(target ${aliased})
    endif()
    set(step ${target}.kernels.${arg_NAME})
    if(TARGET ${step})
        message(FATAL_ERROR "clef_add_kernels: ${target} already has kernels of the NAME ${arg_NAME}.")
    endif()

    _clef_find_clefgen()
    if(NOT CLEF_CLEFGEN)
        message(FATAL_ERROR "clef_add_kernels needs the program clefgen. Install it with "
                            "`pipx install './clef[kernels]'`, where ./clef is Clef's source, or set CLEF_CLEFGEN to "
                            "its path.")
    endif()

    # "-DA=b" is one word, so that a value which starts with a dash is no option.
    list(TRANSFORM arg_DEFINES PREPEND -D OUTPUT_VARIABLE options)
    foreach(folder IN LISTS arg_INCLUDE_DIRS)
        if(NOT folder MATCHES "^\\$<")
            cmake_path(ABSOLUTE_PATH folder NORMALIZE)
        endif()
        list(APPEND options "-I${folder}")
    endforeach()
    foreach(extension IN LISTS arg_WITHOUT)
        list(APPEND options --without ${extension})
    endforeach()
    if(DEFINED arg_STD)
        list(APPEND options --std ${arg_STD})
    endif()
    if(DEFINED arg_ADDRESS_BITS)
        list(APPEND options --address-bits ${arg_ADDRESS_BITS})
    endif()
    set(files "")
    foreach(given IN LISTS arg_SOURCES)
        _clef_locate_kernel(clef_add_kernels "${given}" file)
        list(APPEND files "${file}")
    endforeach()

    # The rule's output is a stamp, since a header that would not change keeps its old time.
    set(folder "${CMAKE_CURRENT_BINARY_DIR}/clef_kernels/${target}/${arg_NAME}")
    set(header "${folder}/${arg_NAME}.hpp")
    add_custom_command(
        OUTPUT "${folder}/stamp"
        BYPRODUCTS "${header}"
        COMMAND "${CLEF_CLEFGEN}" kernels --name ${arg_NAME} --out "${header}" --depfile "${folder}/inputs.d"
                --depfile-target "${folder}/stamp" ${options} ${files}
        COMMAND "${CMAKE_COMMAND}" -E touch "${folder}/stamp"
        DEPENDS ${files} "${CLEF_CLEFGEN}"
        DEPFILE "${folder}/inputs.d"
        COMMENT "Typing the kernels of ${arg_NAME} for ${target}"
        VERBATIM)
    # Only a target of this directory can run its rules, and the caller's may belong to another.
    add_custom_target(${step} DEPENDS "${folder}/stamp")
    add_dependencies(${target} ${step})

    get_target_property(type ${target} TYPE)
    set(scope PUBLIC)
    if(type STREQUAL "INTERFACE_LIBRARY")
        set(scope INTERFACE)
    endif()
    target_include_directories(${target} ${scope} "$<BUILD_INTERFACE:${folder}>")
endfunction()

# Sets CLEF_CLEFGEN. In a checkout, ./dev installs it into .venv.
function(_clef_find_clefgen)
    find_program(CLEF_CLEFGEN clefgen HINTS "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/../.venv/bin" DOC "Clef's generator")
endfunction()
