#pragma once

#include <clef/api/khr_external_semaphore.hpp>
#include <clef/api/khr_external_semaphore_sync_fd.hpp>
#include <clef/api/khr_semaphore.hpp>
#include <clef/clef.hpp>
#include <clef/detail/ext/calls.hpp>

namespace clef {
namespace detail {

/// A semaphore, and all that is needed to call it.
struct SemaphoreState {
    SemaphoreState(const Context& owner, SemaphorePropertiesKhr properties)
        : context(owner), device(device_for(owner, properties)),
          table(load_for_device<api::KhrSemaphore>(device.raw()).value()) {
        if (!properties.find(SemaphorePropertiesKhr::Key::type)) {
            properties.type(SemaphoreTypeKhr::binary);
        }
        raw = create_releasable<c::CreateSemaphoreWithPropertiesKHR, c::ReleaseSemaphoreKHR>(table, context.raw(),
                                                                                             properties.data());
    }
    SemaphoreState(const SemaphoreState&) = delete;
    SemaphoreState& operator=(const SemaphoreState&) = delete;
    ~SemaphoreState() {
        Attempt ignored;
        call<c::ReleaseSemaphoreKHR>(ignored, &table, raw);
    }

    Context context;
    Device device;
    api::KhrSemaphore table;
    cl_semaphore_khr raw = nullptr;

private:
    /// The first device that the properties list, or else the context's first.
    static Device device_for(const Context& context, const SemaphorePropertiesKhr& properties) {
        const auto* const listed = properties.find(SemaphorePropertiesKhr::Key::device_handle_list);
        for (const Device& device : context.devices()) {
            if (!listed || *listed == reinterpret_cast<std::uintptr_t>(device.raw())) {
                return device;
            }
        }
        fail(c::CreateSemaphoreWithPropertiesKHR::name, ErrorCode::invalid_device,
             "device_handle_list must name a device of the context");
    }
};

} // namespace detail

/// Orders commands between queues, or with another API (cl_khr_semaphore). Unlike an event, it can be used again and
/// again. It has a getter for each SemaphoreInfoKhr. Copies share one semaphore.
class Semaphore : public detail::SemaphoreInfoKhrGetters<detail::Queries<Semaphore, detail::NoBase, SemaphoreInfoKhr>> {
    using HandleType = ExternalSemaphoreHandleTypeKhr;

public:
    /// A semaphore that is binary unless the properties say otherwise. They also import a handle, or allow one to be
    /// exported. Throws Error if the device lacks the extension.
    explicit Semaphore(const Context& context, const SemaphorePropertiesKhr& properties = {})
        : state_(std::in_place, context, properties) {}

    /// The C handle, still owned by this object.
    [[nodiscard]] cl_semaphore_khr raw() const noexcept { return state_->raw; }

    /// Queues a signal, and flushes. `signal(queue.async(events...))` returns an Event. A binary semaphore needs no
    /// payload.
    template <detail::QueueOrAsync On>
    detail::CompletionOf<On> signal(const On& on, std::optional<cl_ulong> payload = {}) const {
        return enqueue<detail::c::EnqueueSignalSemaphoresKHR>(on, payload);
    }

    /// Queues a wait, which resets a binary semaphore. The host doesn't block.
    template <detail::QueueOrAsync On>
    detail::CompletionOf<On> wait(const On& on, std::optional<cl_ulong> payload = {}) const {
        return enqueue<detail::c::EnqueueWaitSemaphoresKHR>(on, payload);
    }

    /// A file descriptor for another API, which the caller must close or hand over.
    [[nodiscard]] int export_fd(HandleType type = HandleType::opaque_fd) const {
        if (type != HandleType::opaque_fd && type != HandleType::sync_fd) {
            detail::fail("exporting a semaphore", ErrorCode::invalid_value, to_string(type), " is no file descriptor");
        }
        return exported<int>(type);
    }

    /// A Windows handle for another API, which the caller must close or hand over.
    [[nodiscard]] void* export_handle(HandleType type = HandleType::opaque_win32) const {
        if (type == HandleType::opaque_fd || type == HandleType::sync_fd) {
            detail::fail("exporting a semaphore", ErrorCode::invalid_value, to_string(type),
                         " is a file descriptor; use export_fd");
        }
        return exported<void*>(type);
    }

    /// Imports the next sync file descriptor, once a wait has used up the one that the semaphore was made from.
    void reimport_sync_fd(int fd) const {
        const auto table = detail::load_for_device<api::KhrExternalSemaphoreSyncFd>(state_->device.raw());
        detail::call_or_throw<detail::c::ReImportSemaphoreSyncFdKHR>(&table.value(), raw(), nullptr, fd);
    }

private:
    friend detail::Access;

    template <class Command, class On>
    detail::CompletionOf<On> enqueue(const On& on, const std::optional<cl_ulong>& payload) const {
        const detail::QueueSink sink = detail::Access::sink(on);
        detail::Attempt attempt;
        detail::Handle<cl_event> receipt =
            detail::enqueue_in<Command>(attempt, sink, state_->table, state_->context.raw(), sink.queue, 1U,
                                        &state_->raw, payload ? &*payload : nullptr);
        if constexpr (std::is_same_v<Command, detail::c::EnqueueSignalSemaphoresKHR>) {
            detail::flush_queue(attempt, sink.queue);
        }
        return detail::to_completion<detail::CompletionOf<On>>(attempt.value(std::move(receipt)));
    }

    template <class Native>
    [[nodiscard]] Native exported(HandleType type) const {
        const auto table = detail::load_for_device<api::KhrExternalSemaphore>(state_->device.raw());
        Native native{};
        detail::call_or_throw<detail::c::GetSemaphoreHandleForTypeKHR>(
            &table.value(), raw(), state_->device.raw(), detail::to_c(type), sizeof native, &native, nullptr);
        return native;
    }

    void ask(detail::Attempt& attempt, SemaphoreInfoKhr query, std::size_t size, void* value,
             std::size_t* size_ret) const noexcept {
        detail::call<detail::c::GetSemaphoreInfoKHR>(attempt, &state_->table, raw(), detail::to_c(query), size, value,
                                                     size_ret);
    }

    detail::Shared<detail::SemaphoreState> state_;
};

} // namespace clef
