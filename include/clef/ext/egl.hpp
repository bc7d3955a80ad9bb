// Sharing with EGL: cl_khr_egl_image and cl_khr_egl_event.
#pragma once

#include <clef/api/khr_egl_event.hpp>
#include <clef/api/khr_egl_image.hpp>
#include <clef/detail/ext/sharing.hpp>

namespace clef {

/// One platform's sharing with EGL. It works in any context, so there are no devices to find.
class EglSharing : public detail::Sharing<api::KhrEglImage, detail::c::EnqueueAcquireEGLObjectsKHR,
                                          detail::c::EnqueueReleaseEGLObjectsKHR> {
public:
    using Sharing::Sharing;

    /// An image that shares an EGLImage of an EGLDisplay. Drivers need only offer read_only.
    [[nodiscard]] Image image(const Context& context, void* display, void* egl_image,
                              MemFlags flags = MemFlags::read_only,
                              const EglImagePropertiesKhr& properties = {}) const {
        return share<Image>(&api::KhrEglImage::create_from_egl_image_khr, context, display, egl_image, flags,
                            properties);
    }

    /// An event that completes with an EGLSync fence, for an acquire() to wait for. It needs only cl_khr_egl_event.
    [[nodiscard]] static Event event(const Context& context, void* display, void* fence) {
        detail::Attempt attempt;
        cl_platform_id owner = attempt.value(detail::platform_of(attempt, context.raw()));
        const auto events = api::KhrEglEvent::load(owner).value();
        return Event::adopt(events.create_event_from_egl_sync_khr(context.raw(), fence, display).value());
    }
};

} // namespace clef
