#pragma once

#include <clef/detail/closure.hpp>
#include <clef/detail/handle.hpp>

#include <string_view>

namespace clef::detail {

/// The loader sends a call to the driver of its first object, which would crash on another driver's device.
CLEF_COLD inline void check_platform(Inquiry& inquiry, const char* call, cl_platform_id platform, cl_device_id device) {
    const bool belongs = platform_of(inquiry, device) == platform;
    inquiry.throw_if_failed();
    if (!belongs) {
        fail(call, ErrorCode::invalid_device, "the device %s belongs to another platform",
             inquiry.get(about<DeviceInfo::name>, device));
    }
}

CLEF_COLD inline cl_context create_context(cl_device_id device) {
    return create<c::CreateContext>(nullptr, 1U, &device, nullptr, nullptr);
}

using ErrorCallback = Callback<const char*, const void*, std::size_t, void*>;

template <class = void>
CLEF_COLD cl_context create_context(const cl_device_id* devices, cl_uint count, const std::intptr_t* properties,
                                    ErrorCallback callback = nullptr, void* closure = nullptr) {
    if (count == 0) {
        fail("clef::Context", ErrorCode::invalid_value, "it needs at least one device");
    }
    Inquiry inquiry;
    for (cl_uint i = 1; i < count; ++i) {
        check_platform(inquiry, "clef::Context", platform_of(inquiry, devices[0]), devices[i]);
    }
    return create<c::CreateContext>(properties, count, devices, callback, closure);
}

/// Keeps a context's error closure reachable where the driver can't say when the context has gone.
struct KeptForGood {
    static inline void* last = nullptr;

    void* previous = nullptr;
};

/// `create(callback, closure)` makes the context. The closure dies with it, which before OpenCL 3.0 can't be seen.
template <class Function, class Create>
cl_context create_reporting_context(Function on_error, const Create& create) {
    static_assert(std::is_invocable_v<Function&, std::string_view>, "the callback must take a std::string_view");
    struct Reporter {
        KeptForGood link;
        Function function;

        static void CL_CALLBACK report(const char* message, const void*, std::size_t, void* self) noexcept {
            const char* const text = message ? message : "";
            if (self) {
                call_from_c(static_cast<Reporter*>(self)->function, std::string_view{text});
            } else {
                // Oclgrind loses the closure's address.
                std::fprintf(stderr, "clef: the driver reported: %s\n", text);
            }
        }
        static void CL_CALLBACK destroy(cl_context, void* self) noexcept { delete static_cast<Reporter*>(self); }
    };

    Closure<Reporter> reporter{Reporter{{}, std::move(on_error)}};
    Handle<cl_context> context{Adopt{}, create(&Reporter::report, reporter.get())};
    Inquiry inquiry;
    if (offers<c::SetContextDestructorCallback>(inquiry, context.raw())) {
        run<c::SetContextDestructorCallback>(context.raw(), &Reporter::destroy, reporter.get());
    } else {
        inquiry.throw_if_failed();
        reporter.get()->link.previous = exchange_slot(&KeptForGood::last, reporter.get());
    }
    reporter.hand_over();
    return Access::disown(context);
}

} // namespace clef::detail
