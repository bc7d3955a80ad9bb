// Sharing with OpenGL and OpenGL ES: cl_khr_gl_sharing or cl_APPLE_gl_sharing, and cl_khr_gl_event.
#pragma once

#include <clef/api/khr_gl_event.hpp>
#include <clef/api/khr_gl_sharing.hpp>
#include <clef/detail/ext/sharing.hpp>

#include <optional>
#include <vector>

namespace clef {

/// The OpenGL object behind a memory object.
struct GlObject {
    /// The kind of object, and its name in OpenGL.
    GlObjectType type{};
    unsigned name = 0;

    /// Compares both members.
    friend bool operator==(const GlObject&, const GlObject&) = default;
};

/// One platform's sharing with OpenGL. Names and targets are OpenGL's own GLuint and GLenum.
class GlSharing : public detail::Sharing<api::KhrGlSharing, detail::c::EnqueueAcquireGLObjects,
                                         detail::c::EnqueueReleaseGLObjects> {
    using Table = api::KhrGlSharing;

public:
    using Sharing::Sharing;

    /// The devices that can share with the OpenGL context that the properties name. Apple's driver can't say, so
    /// there this and current_device() throw Error.
    [[nodiscard]] std::vector<Device> devices(const ContextProperties& properties) const {
        return context_info(properties).devices_for_gl_context_khr();
    }

    /// The device that now runs that OpenGL context, if it is one of this platform's.
    [[nodiscard]] std::optional<Device> current_device(const ContextProperties& properties) const {
        return context_info(properties).current_device_for_gl_context_khr();
    }

    /// A buffer that shares an OpenGL buffer's memory.
    template <class T>
    [[nodiscard]] Buffer<T> buffer(const Context& context, unsigned name, MemFlags flags = MemFlags::read_write) const {
        return share<Buffer<T>>(&Table::create_from_gl_buffer, context, flags, name);
    }

    /// An image that shares one level of a texture.
    [[nodiscard]] Image texture(const Context& context, unsigned target, unsigned name, int mipmap_level = 0,
                                MemFlags flags = MemFlags::read_write) const {
        constexpr unsigned gl_texture_3d = 0x806F;
        auto create = &Table::create_from_gl_texture;
        if (platform().api_version() < Version{1, 2, 0}) {
            create = target == gl_texture_3d ? &Table::create_from_gl_texture_3d : &Table::create_from_gl_texture_2d;
        }
        return share<Image>(create, context, flags, target, mipmap_level, name);
    }

    /// An image that shares a renderbuffer.
    [[nodiscard]] Image renderbuffer(const Context& context, unsigned name,
                                     MemFlags flags = MemFlags::read_write) const {
        return share<Image>(&Table::create_from_gl_renderbuffer, context, flags, name);
    }

    /// An event that completes with a GLsync fence, for acquire() to wait for. It needs cl_khr_gl_event.
    [[nodiscard]] Event event(const Context& context, __GLsync* fence) const {
        const auto events = api::KhrGlEvent::load(platform()).value();
        return Event::adopt(events.create_event_from_glsync_khr(own(context.raw()), fence).value());
    }

    /// The OpenGL object that a memory object was made from.
    [[nodiscard]] GlObject object_info(const Memory& memory) const {
        GlObject object;
        table().get_gl_object_info(own(memory.raw()), &object.type, &object.name).value();
        return object;
    }

    /// The queries about the texture that an image was made from: a getter for each GlTextureInfo.
    [[nodiscard]] GlTextureInfoView texture_info(const Image& image) const {
        return GlTextureInfoView{table(), own(image.raw())};
    }

private:
    [[nodiscard]] GlContextInfoView context_info(ContextProperties properties) const {
        return GlContextInfoView{table(), properties.platform(platform())};
    }
};

} // namespace clef
