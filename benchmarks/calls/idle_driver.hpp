// An OpenCL library that answers queries and otherwise does nothing, so that only a binding's own cost is left.
// write_sources.py generates its queries and plain entry points; idle_driver.cpp has the rest.
#pragma once

#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl.h>

#include <cstddef>
#include <cstdint>
#include <cstring>

namespace idle {

/// All that the driver knows of an object. It is kept in the handle's low bits, so a handle points to nothing.
enum class Tag : std::uintptr_t { plain = 0, image = 16, pipe = 32, every_kind_kernel = 48, old = 64 };

inline constexpr std::uintptr_t handle_spacing = 128;
inline std::uintptr_t last_handle = 16 * handle_spacing;

template <class Handle>
Handle new_handle(Tag tag = Tag::plain) {
    last_handle += handle_spacing;
    return reinterpret_cast<Handle>(last_handle + static_cast<std::uintptr_t>(tag));
}

inline Tag tag_of(const void* handle) { return Tag{reinterpret_cast<std::uintptr_t>(handle) % handle_spacing}; }

/// The objects that queries give. There is one of each, and with Tag::old a second platform and device.
enum class Known : std::uintptr_t { platform = 1, device, context, queue, program };

template <class Handle = void*>
Handle known(Known object, Tag tag = Tag::plain) {
    return reinterpret_cast<Handle>(static_cast<std::uintptr_t>(object) * handle_spacing +
                                    static_cast<std::uintptr_t>(tag));
}

/// Lists an OpenCL 1.1 platform after the OpenCL 3.0 one. Set it before the first call.
inline bool has_old_platform = false;

/// Every buffer has this size, and so has every image, which is a square of RGBA floats.
inline constexpr std::size_t memory_bytes = 256;
inline constexpr std::size_t image_side = 4;

inline constexpr const char* source = R"(
    kernel void saxpy(float a, int n, global const float* x, global float* y) {
        size_t i = get_global_id(0);
        if (i < n) y[i] += a * x[i];
    })";

struct Parameter {
    const char* type;
    const char* name;
    cl_kernel_arg_address_qualifier address = CL_KERNEL_ARG_ADDRESS_PRIVATE;
    cl_kernel_arg_access_qualifier access = CL_KERNEL_ARG_ACCESS_NONE;
    cl_kernel_arg_type_qualifier qualifiers = CL_KERNEL_ARG_TYPE_NONE;
};

inline constexpr Parameter saxpy_parameters[] = {
    {"float", "a"},
    {"int", "n"},
    {"float*", "x", CL_KERNEL_ARG_ADDRESS_GLOBAL, CL_KERNEL_ARG_ACCESS_NONE, CL_KERNEL_ARG_TYPE_CONST},
    {"float*", "y", CL_KERNEL_ARG_ADDRESS_GLOBAL}};

/// The kernel "every_kind" takes the kinds of argument that saxpy doesn't.
inline constexpr Parameter every_kind_parameters[] = {
    {"float4", "vector"},
    {"float*", "scratch", CL_KERNEL_ARG_ADDRESS_LOCAL},
    {"image2d_t", "image", CL_KERNEL_ARG_ADDRESS_GLOBAL, CL_KERNEL_ARG_ACCESS_READ_ONLY},
    {"sampler_t", "sampler"},
    {"int", "packets", CL_KERNEL_ARG_ADDRESS_GLOBAL, CL_KERNEL_ARG_ACCESS_READ_ONLY, CL_KERNEL_ARG_TYPE_PIPE},
    {"queue_t", "queue"}};

inline bool is_saxpy(cl_kernel kernel) { return tag_of(kernel) == Tag::plain; }

inline const Parameter& parameter(cl_kernel kernel, cl_uint index) {
    return is_saxpy(kernel) ? saxpy_parameters[index] : every_kind_parameters[index];
}

inline cl_mem_object_type type_of(cl_mem memory) {
    if (tag_of(memory) == Tag::plain) {
        return CL_MEM_OBJECT_BUFFER;
    }
    return tag_of(memory) == Tag::image ? CL_MEM_OBJECT_IMAGE2D : CL_MEM_OBJECT_PIPE;
}

/// Where a query's answer goes.
struct Reply {
    std::size_t room;
    void* value;
    std::size_t* size;

    [[gnu::always_inline]] cl_int bytes(const void* answer, std::size_t count) const {
        if (value != nullptr) {
            if (room < count) {
                return CL_INVALID_VALUE;
            }
            std::memcpy(value, answer, count);
        }
        if (size != nullptr) {
            *size = count;
        }
        return CL_SUCCESS;
    }

    template <class T>
    [[gnu::always_inline]] cl_int fixed(const T& answer) const {
        return bytes(&answer, sizeof(T[1]));
    }
};

/// Answers every string query, so callgrind's count of its calls is the count of those.
extern "C" cl_int idle_driver_text(const char* text, std::size_t room, void* value, std::size_t* size);

} // namespace idle
