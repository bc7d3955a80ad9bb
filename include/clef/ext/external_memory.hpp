#pragma once

#include <clef/api/khr_external_memory.hpp>
#include <clef/clef.hpp>
#include <clef/detail/ext/sharing.hpp>

#include <algorithm>

namespace clef {

/// What Vulkan, CUDA or the system calls an allocation: a file descriptor, or for the other types a pointer.
class ExternalHandle {
    using Type = ExternalMemoryHandleTypeKhr;

public:
    /// A file descriptor. Throws Error unless the type is one for file descriptors.
    ExternalHandle(Type type, int fd) : type_(type), word_(static_cast<cl_ulong>(fd)) {
        expect(type == Type::opaque_fd || type == Type::dma_buf, "takes a pointer, not a file descriptor");
        expect(fd >= 0, "was given a negative file descriptor");
    }

    /// Any other handle. Throws Error if the type is one for file descriptors.
    ExternalHandle(Type type, const void* handle) : type_(type), word_(reinterpret_cast<std::uintptr_t>(handle)) {
        expect(type != Type::opaque_fd && type != Type::dma_buf, "takes a file descriptor, not a pointer");
        expect(handle != nullptr, "was given a null handle");
    }

    /// The type of handle.
    [[nodiscard]] Type type() const noexcept { return type_; }

    /// The properties, with this handle among them.
    [[nodiscard]] MemProperties added_to(MemProperties properties) const {
        return properties.set(detail::to_c(type_), word_);
    }

private:
    void expect(bool holds, const char* otherwise) const {
        if (!holds) {
            detail::fail("clef::ExternalHandle", ErrorCode::invalid_value, to_string(type_), " ", otherwise);
        }
    }

    Type type_;
    cl_ulong word_;
};

/// Imports another API's memory on one platform (cl_khr_external_memory). Commands may use what was imported only
/// while acquire() holds it.
class ExternalMemory : public detail::Sharing<api::KhrExternalMemory, detail::c::EnqueueAcquireExternalMemObjectsKHR,
                                              detail::c::EnqueueReleaseExternalMemObjectsKHR> {
public:
    using Sharing::Sharing;

    /// A buffer on the other API's memory. If this succeeds, a file descriptor belongs to the driver; a Windows handle
    /// stays the caller's. Throws Error if no device of the context imports that type.
    template <class T>
    [[nodiscard]] Buffer<T> import_buffer(const Context& context, const ExternalHandle& handle, detail::Count count,
                                          MemFlags flags = MemFlags::read_write,
                                          const MemProperties& properties = {}) const {
        check_importable(context, handle);
        Buffer<T> imported = Buffer<T>::try_create(context, count, flags, handle.added_to(properties)).value();
        // A buffer of no elements would hide that the driver hasn't taken the handle over.
        if (!imported) {
            detail::fail("importing a buffer", ErrorCode::invalid_buffer_size, "OpenCL has no allocation of size 0");
        }
        return imported;
    }

    /// An image on the other API's memory, under the same rules.
    [[nodiscard]] Image import_image(const Context& context, const ExternalHandle& handle, ImageFormat format,
                                     const ImageDesc& desc, MemFlags flags = {},
                                     const MemProperties& properties = {}) const {
        check_importable(context, handle);
        return Image{context, format, desc, flags, handle.added_to(properties)};
    }

private:
    void check_importable(const Context& context, const ExternalHandle& handle) const {
        own(context.raw());
        for (const Device& device : context.devices()) {
            if (device.has_extension(api::KhrExternalMemory::name)) {
                const auto types = device.external_memory_import_handle_types_khr();
                if (std::find(types.begin(), types.end(), handle.type()) != types.end()) {
                    return;
                }
            }
        }
        detail::fail("importing memory", ErrorCode::invalid_operation, "no device of the context imports ",
                     to_string(handle.type()));
    }
};

} // namespace clef
