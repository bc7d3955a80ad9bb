# Each example checks its own result, so each is also a test. The scripts here check what an example can't.
find_package(Python3 REQUIRED COMPONENTS Interpreter)
# In a cross build, CTest would run the target Python3::Interpreter under the emulator.
set(check_picture ${Python3_EXECUTABLE} ${CMAKE_CURRENT_SOURCE_DIR}/picture.py)
set(check_split ${Python3_EXECUTABLE} ${CMAKE_CURRENT_SOURCE_DIR}/split.py)

# test_example(<name> [RUNS_ON <drivers>...] [MAY_SKIP_ON <drivers>...] [CHECKER <command>...] [ARGS <args>...])
# Of the drivers that CLEF_DRIVERS chooses, the first kind are known to have what the example needs.
function(test_example name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "RUNS_ON;MAY_SKIP_ON;CHECKER;ARGS")
    foreach(driver IN LISTS clef_drivers)
        if(driver IN_LIST arg_RUNS_ON)
            clef_add_driver_test(${name} ${driver} MUST_RUN CHECKER ${arg_CHECKER} ARGS ${arg_ARGS})
            # These two have the sanitizer's two kinds of guarded buffer.
            if(driver MATCHES "^(intel|rusticl)$")
                clef_add_driver_test(${name} ${driver} MUST_RUN SANITIZED CHECKER ${arg_CHECKER} ARGS ${arg_ARGS})
            endif()
        elseif(driver IN_LIST arg_MAY_SKIP_ON)
            clef_add_driver_test(${name} ${driver} CHECKER ${arg_CHECKER} ARGS ${arg_ARGS})
        endif()
    endforeach()
endfunction()

set(local pocl pocl7 intel rusticl oclgrind)
test_example(saxpy RUNS_ON system ${local})
test_example(image_filter RUNS_ON ${local} MAY_SKIP_ON system CHECKER ${check_picture})
test_example(reduction RUNS_ON system ${local})
test_example(particles RUNS_ON system ${local})
test_example(overlap RUNS_ON system ${local} ARGS 256)
test_example(pipe RUNS_ON intel MAY_SKIP_ON system pocl pocl7 rusticl oclgrind)
test_example(replay RUNS_ON pocl pocl7 intel MAY_SKIP_ON system rusticl oclgrind)
test_example(every_device RUNS_ON system ${local} ARGS 128)
test_example(every_device RUNS_ON remote CHECKER ${check_split} --servers 2 ARGS 128)

if(TARGET typed_kernels)
    test_example(typed_kernels RUNS_ON system ${local})
    test_example(neighbours RUNS_ON system ${local})
    test_example(generic_kernels RUNS_ON system ${local})
endif()

# The other drivers take 10 to 20 seconds each to compile CLBlast's kernels.
if(TARGET clblast_gemm)
    test_example(clblast_gemm RUNS_ON rusticl oclgrind)
endif()

# Four platforms in one process, of which Clover has no device.
if(pocl IN_LIST clef_drivers AND intel IN_LIST clef_drivers AND rusticl IN_LIST clef_drivers)
    clef_add_driver_test(every_device pocl+intel+rusticl+clover MUST_RUN CHECKER ${check_split} --platforms 3 ARGS 128)
endif()
