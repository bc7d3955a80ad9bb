"""The rules that turn C names into C++ names."""

import pytest

from clefgen import naming


@pytest.mark.parametrize(
    ("rule", "arguments", "expected"),
    [
        (naming.type_name, ["cl_mem_flags"], "MemFlags"),
        (naming.type_name, ["cl_queue_priority_khr"], "QueuePriorityKhr"),
        (naming.type_name, ["cl_status"], "Status_"),
        (naming.member_name, ["CL_DEVICE_WARP_SIZE_NV", "cl_device_info"], "warp_size_nv"),
        (naming.member_name, ["CL_QUEUE_PRIORITY_HIGH_KHR", "cl_queue_priority_khr"], "high"),
        (naming.member_name, ["CL_FLOAT", "cl_channel_type"], "float_"),
        (naming.member_name, ["CL_NONE", "cl_device_mem_cache_type"], "none"),
        (naming.member_name, ["CL_DEVICE_TYPE", "cl_device_type"], "type"),
        (naming.member_name, ["CL_IMAGE_2D", "cl_image_kind"], "image_2d"),
        (naming.member_name, ["CL_ADDRESS_CLAMP", "cl_addressing_mode", "CL_ADDRESS_"], "clamp"),
        (naming.constant_name, ["CL_MIN"], "min_"),
        (naming.function_name, ["clEnqueueNDRangeKernel"], "enqueue_nd_range_kernel"),
        (naming.function_name, ["clGetDeviceIDsFromD3D10KHR"], "get_device_ids_from_d3d10_khr"),
        (naming.function_name, ["clSVMAllocARM"], "svm_alloc_arm"),
        (naming.entry_name, ["clCreateEvent"], "CreateEvent_"),
        (naming.parameter_name, ["status"], "status_"),
        (naming.variable_name, ["cl_3d"], "the_3d"),
        (naming.header_name, ["cl_APPLE_SetMemObjectDestructor"], "clef/api/apple_set_mem_object_destructor.hpp"),
    ],
)
def test_rule(rule, arguments, expected):
    assert rule(*arguments) == expected
