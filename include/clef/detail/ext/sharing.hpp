// What the classes for OpenGL, EGL, Direct3D and VA-API have in common.
#pragma once

#include <clef/buffer.hpp>
#include <clef/detail/ext/listing.hpp>
#include <clef/ext/acquisition.hpp>
#include <clef/image.hpp>

#include <type_traits>

namespace clef::detail {

/// One platform's table for sharing memory with one graphics API.
template <class Table, class AcquireCommand, class ReleaseCommand>
class Sharing {
public:
    /// Loads the extension's functions. Throws Error unless the platform or one of its devices has it.
    explicit Sharing(const Platform& platform) : platform_(platform), table_(Table::load(platform).value()) {}

    /// Whether the platform or one of its devices has the extension.
    [[nodiscard]] static bool is_supported(const Platform& platform) {
        Attempt attempt;
        return attempt.value(serves(attempt, non_empty(attempt, platform.raw()), Table::advertised_as));
    }

    /// The platform that it was loaded for.
    [[nodiscard]] const Platform& platform() const noexcept { return platform_; }

    /// Takes the objects over from the graphics API. With a Queue it gives an Acquisition; with
    /// `queue.async(events...)` it waits for those and gives a PendingAcquisition.
    template <class Where, class... Objects>
        requires(sizeof...(Objects) > 1 && (std::is_base_of_v<Memory, Objects> && ...))
    AcquisitionOn<Where> acquire(const Where& queue, const Objects&... objects) const {
        return acquire(queue, {objects.raw()...});
    }

    /// Takes over one object, or a contiguous range of them, in the same way.
    template <class Where>
    AcquisitionOn<Where> acquire(const Where& queue, List<cl_mem> objects) const {
        own(Access::sink(queue).queue, AcquireCommand::name);
        return Acquirer::acquire<AcquireCommand, ReleaseCommand>(table_, queue, objects);
    }

protected:
    [[nodiscard]] const Table& table() const noexcept { return table_; }

    /// The handle, if it is this platform's. A driver would take another's object for one of its own, and crash.
    template <class Raw>
    Raw own(Raw raw, const char* action = Table::name) const {
        Attempt attempt;
        if (cl_platform_id owner = attempt.value(platform_of(attempt, raw)); owner != platform_.raw()) {
            fail(action, ErrorCode::invalid_platform, "it was loaded for the platform ",
                 ask<PlatformInfo::name>(attempt, platform_.raw()), ", and given an object of ",
                 ask<PlatformInfo::name>(attempt, owner));
        }
        return raw;
    }

    /// Calls a member of the table that lists the devices for a graphics object.
    template <class Member, class... Arguments>
    std::vector<Device> find_devices(Member member, Arguments... arguments) const {
        return listed<Device>(ErrorCode::device_not_found, [&](cl_uint room, cl_device_id* items, cl_uint* count) {
            return (table_.*member)(platform_.raw(), arguments..., room, items, count);
        });
    }

    /// Calls a member of the table that makes an object in a context.
    template <class Object, class Member, class... Arguments>
    Object share(Member member, const Context& context, const Arguments&... arguments) const {
        return Object::adopt((table_.*member)(own(context.raw()), arguments...).value());
    }

private:
    Platform platform_;
    Table table_;
};

} // namespace clef::detail
