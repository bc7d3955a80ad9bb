"""The rules that turn C names into C++ names."""

import pytest

from clefgen import naming

VENDORS = naming.vendors_of(["cl_khr_icd", "cl_nv_copy_opts", "cl_arm_printf", "cl_pocl_x", "cl_ACME_y", "cl_ext_z"])


@pytest.mark.parametrize(
    ("rule", "arguments", "expected"),
    [
        (naming.type_name, ["cl_mem_flags"], "MemFlags"),
        (naming.type_name, ["cl_queue_priority_khr"], "QueuePriorityKhr"),
        (naming.type_name, ["cl_status"], "Status_"),
        (naming.member_name, ["CL_DEVICE_WARP_SIZE_NV", "cl_device_info", VENDORS], "warp_size_nv"),
        (naming.member_name, ["CL_QUEUE_PRIORITY_HIGH_KHR", "cl_queue_priority_khr", VENDORS], "high"),
        (naming.member_name, ["CL_FLOAT", "cl_channel_type", VENDORS], "float_"),
        (naming.member_name, ["CL_NONE", "cl_device_mem_cache_type", VENDORS], "none"),
        (naming.member_name, ["CL_DEVICE_TYPE", "cl_device_type", VENDORS], "type"),
        (naming.member_name, ["CL_IMAGE_2D", "cl_image_kind", VENDORS], "image_2d"),
        (naming.member_name, ["CL_ADDRESS_CLAMP", "cl_addressing_mode", VENDORS, "CL_ADDRESS_"], "clamp"),
        (naming.constant_name, ["CL_MIN"], "min_"),
        (naming.function_name, ["clEnqueueNDRangeKernel", VENDORS], "enqueue_nd_range_kernel"),
        (naming.function_name, ["clGetDeviceIDsFromD3D10KHR", VENDORS], "get_device_ids_from_d3d10_khr"),
        (naming.function_name, ["clSVMAllocARM", VENDORS], "svm_alloc_arm"),
        (naming.function_name, ["clCreateProgramWithILACME", VENDORS], "create_program_with_il_acme"),
        (naming.function_name, ["clSetContentSizeBufferPoCL", VENDORS], "set_content_size_buffer_pocl"),
        (naming.function_name, ["clCreateContext", VENDORS], "create_context"),
        (naming.member_name, ["CL_POWER_MODE_ECO_ACME", "cl_power_mode_acme", VENDORS], "eco"),
        (naming.entry_name, ["clCreateEvent"], "CreateEvent_"),
        (naming.parameter_name, ["status"], "status_"),
        (naming.variable_name, ["cl_3d"], "the_3d"),
        (naming.header_name, ["cl_APPLE_SetMemObjectDestructor"], "clef/api/apple_set_mem_object_destructor.hpp"),
    ],
)
def test_rule(rule, arguments, expected):
    assert rule(*arguments) == expected
