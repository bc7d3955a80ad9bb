# clef_add_kernels(<target> NAME <name> SOURCES <file>... [INCLUDE_DIRS <folder>...] [DEFINES <name>[=<value>]...]
#                  [TEMPLATE <name>=<value>,...] [TYPES_FROM <name>...] [STD <version>] [WITHOUT <extension>...]
#                  [ADDRESS_BITS 32|64] [WERROR] [SINGLE_HEADER])
#
# Runs `clefgen kernels` in the build, and gives the target's sources the header "<name>.hpp". The kernels' text goes
# into a small source file of the target, so that a change to a body recompiles nothing else.

cmake_policy(VERSION 3.21...3.28)

function(clef_add_kernels target)
    cmake_parse_arguments(PARSE_ARGV 1 arg "WERROR;SINGLE_HEADER" "NAME;STD;ADDRESS_BITS;TEMPLATE"
                          "SOURCES;INCLUDE_DIRS;DEFINES;WITHOUT;TYPES_FROM")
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

    find_program(CLEF_CLEFGEN clefgen DOC "Clef's generator")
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
    if(DEFINED arg_TEMPLATE)
        list(APPEND options --template "${arg_TEMPLATE}")
    elseif("TEMPLATE" IN_LIST arg_KEYWORDS_MISSING_VALUES)
        message(FATAL_ERROR "clef_add_kernels: TEMPLATE needs a macro and its values, such as REAL=float,double.")
    endif()
    if(arg_WERROR)
        list(APPEND options --werror)
    endif()
    set(files "")
    foreach(given IN LISTS arg_SOURCES)
        _clef_locate_kernel(clef_add_kernels "${given}" file)
        list(APPEND files "${file}")
    endforeach()

    set(folder "${CMAKE_CURRENT_BINARY_DIR}/clef_kernels/${target}/${arg_NAME}")
    set(header "${folder}/${arg_NAME}.hpp")
    set(outputs "${header}")
    set(folders "${folder}")
    set(earlier_steps "")
    set(earlier_headers "")
    foreach(name IN LISTS arg_TYPES_FROM)
        _clef_find_kernels(${target} ${name} earlier)
        get_target_property(earlier_folders ${earlier} _CLEF_FOLDERS)
        list(GET earlier_folders 0 earlier_folder)
        list(APPEND folders ${earlier_folders})
        list(APPEND earlier_steps ${earlier})
        list(APPEND earlier_headers "${earlier_folder}/${name}.hpp")
        list(APPEND options --types-from "${earlier_folder}/${name}.hpp")
    endforeach()

    # An interface library compiles nothing, and a DLL would keep the source's functions from its users.
    get_target_property(type ${target} TYPE)
    if(NOT (arg_SINGLE_HEADER OR type MATCHES "INTERFACE_LIBRARY|UTILITY" OR (type STREQUAL "SHARED_LIBRARY" AND WIN32)))
        set(source "${folder}/${target}.${arg_NAME}.cpp")
        list(APPEND outputs "${source}")
        list(APPEND options --out-source "${source}")
        target_sources(${target} PRIVATE "${source}")
        set_source_files_properties("${source}" TARGET_DIRECTORY ${target} PROPERTIES GENERATED ON SKIP_LINTING ON
                                    SKIP_PRECOMPILE_HEADERS ON SKIP_UNITY_BUILD_INCLUSION ON CXX_SCAN_FOR_MODULES OFF)
    endif()

    # The Makefile generators add each depfile to what they remember. A file that is gone would stay on that list, and
    # the rule would run in every build.
    set(remembered "${CMAKE_CURRENT_BINARY_DIR}/CMakeFiles/${step}.dir/compiler_depend.internal")
    # The rule's output is a stamp, since a file that would not change keeps its old time.
    add_custom_command(
        OUTPUT "${folder}/stamp"
        BYPRODUCTS ${outputs}
        COMMAND "${CLEF_CLEFGEN}" kernels --name ${arg_NAME} --out "${header}" --depfile "${folder}/inputs.d"
                --depfile-target "${folder}/stamp" ${options} ${files}
        COMMAND "${CMAKE_COMMAND}" -E rm -f "${remembered}"
        COMMAND "${CMAKE_COMMAND}" -E touch "${folder}/stamp"
        DEPENDS ${files} ${earlier_headers} "${CLEF_CLEFGEN}"
        DEPFILE "${folder}/inputs.d"
        COMMENT "Typing the kernels of ${arg_NAME} for ${target}"
        VERBATIM)
    # Only a target of this directory can run its rules, and the caller's may belong to another.
    add_custom_target(${step} DEPENDS "${folder}/stamp")
    add_dependencies(${target} ${step})
    foreach(earlier IN LISTS earlier_steps)
        add_dependencies(${step} ${earlier})
    endforeach()
    set_property(TARGET ${step} PROPERTY _CLEF_FOLDERS ${folders})
    set_property(GLOBAL APPEND PROPERTY _CLEF_KERNELS_NAMED_${arg_NAME} ${step})

    set(scope PUBLIC)
    if(type STREQUAL "INTERFACE_LIBRARY")
        set(scope INTERFACE)
    endif()
    foreach(each IN LISTS folders)
        target_include_directories(${target} ${scope} "$<BUILD_INTERFACE:${each}>")
    endforeach()
endfunction()

# The step of an earlier clef_add_kernels of that NAME: the target's own, or else the only one.
function(_clef_find_kernels target name result)
    get_property(steps GLOBAL PROPERTY _CLEF_KERNELS_NAMED_${name})
    list(LENGTH steps count)
    if(TARGET ${target}.kernels.${name})
        set(steps ${target}.kernels.${name})
    elseif(NOT count EQUAL 1)
        message(FATAL_ERROR "clef_add_kernels: TYPES_FROM needs one earlier call with the NAME ${name}, and there are "
                            "${count}.")
    endif()
    set(${result} ${steps} PARENT_SCOPE)
endfunction()
