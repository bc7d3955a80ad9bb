// The memory of a BufferPool, and how the pool learns that nothing holds it any more.
//
// Each loan is a new OpenCL object on the block. Copies, views, mappings and raw references all keep that object alive,
// and the driver reports its deletion by a callback. A reference count couldn't tell as much: the specification calls
// it stale at once, and drivers differ in what they count.
#pragma once

#include <clef/detail/query/ask.hpp>
#include <clef/impl/commands/spare_queue.hpp>
#include <clef/queue.hpp>

#include <algorithm>
#include <atomic>
#include <cstring>
#include <memory>
#include <new>
#include <vector>

namespace clef::detail {

inline constexpr const char* pool_action = "clef::BufferPool";

/// What a block shares with the callback of the object that was last made on it, which may outlive the pool.
struct BlockState {
    /// A page, which satisfies every device.
    static constexpr std::align_val_t alignment{4096};

    BlockState() = default;
    BlockState(const BlockState&) = delete;
    BlockState& operator=(const BlockState&) = delete;
    ~BlockState() { ::operator delete(allocated, alignment); }

    /// The host memory that is lent.
    [[nodiscard]] void* host_memory() const noexcept { return static_cast<char*>(allocated) + margin; }

    std::atomic<bool> is_held{false};
    void* allocated = nullptr;
    /// The room at either end of the host memory, for a Sanitizer's guard zones.
    std::size_t margin = sanitizer_hooks.load() ? guard_bytes : 0;
};

/// Either a buffer, which is lent as a sub-buffer, or host memory, which is lent as a buffer that wraps it.
struct PoolBlock {
    using SharedState = std::shared_ptr<BlockState>;

    std::size_t size = 0;
    Handle<cl_mem> buffer;
    /// The object that was last lent, for as long as the pool itself holds it: see Fencing::before_release.
    Handle<cl_mem> kept{};
    SharedState state = std::make_shared<BlockState>();

    [[nodiscard]] bool is_held() const noexcept { return state->is_held.load(); }

    /// Ends the hold on the block when the driver deletes `lent`.
    void watch(Attempt& attempt, cl_mem lent) const {
        Closure<SharedState> holder{state};
        call<c::SetMemObjectDestructorCallback>(attempt, lent, &end_hold, holder.get());
        if (!attempt.failed()) {
            holder.hand_over();
        }
    }

private:
    /// Takes no lock and calls no driver, so it is safe wherever a driver calls it.
    static void CL_CALLBACK end_hold(cl_mem /*lent*/, void* holder) noexcept {
        const std::unique_ptr<SharedState> shared{static_cast<SharedState*>(holder)};
        (*shared)->is_held.store(false);
    }
};

/// When a block needs markers behind its commands.
enum class Fencing {
    /// Never. The callback of wrapped host memory says that the commands have ended, which is its purpose.
    none,
    /// After the callback. Some drivers count a sub-buffer's commands towards its parent, and so call back early.
    after_callback,
    /// Before the pool releases the object. Some drivers' callback covers the commands, but the release blocks for
    /// them.
    before_release
};

/// Makes blocks for the devices of one context, and the objects in which they are lent.
class BlockMaker {
public:
    BlockMaker(Context context, const Device& device) : context_(std::move(context)), device_(device) {
        const std::vector<Device> devices = context_.devices();
        // Markers need a flush, which must not block.
        if (has_quirk(Quirk::flush_blocks, device.raw()) ||
            (!has_quirk(Quirk::no_image_on_wrapped_memory, device.raw()) &&
             std::all_of(devices.begin(), devices.end(), is_host))) {
            fencing_ = Fencing::none;
        } else if (has_quirk(Quirk::destructor_callback_before_release, device.raw())) {
            fencing_ = Fencing::before_release;
        }
    }

    [[nodiscard]] Fencing fencing() const noexcept { return fencing_; }

    /// Whether a block can be given these contents now. A callback can't wait for a fill.
    [[nodiscard]] bool can_lend(Initially initially) const noexcept {
        return initially == Initially::undefined || uses_host_memory() || !is_in_callback();
    }

    [[nodiscard]] PoolBlock make_block(Attempt& attempt, std::size_t size) const {
        PoolBlock block{size, uses_host_memory() ? Handle<cl_mem>{} : make_buffer(attempt, size, Initially::undefined)};
        if (uses_host_memory()) {
            block.state->allocated =
                ::operator new(size + 2 * block.state->margin, BlockState::alignment, std::nothrow);
            if (!block.state->allocated) {
                attempt.refuse(pool_action, ErrorCode::out_of_host_memory, "allocating ", size, " bytes");
            }
        }
        return block;
    }

    /// A plain buffer. A GPU's driver may allocate only at first use, when it would be too late to make room, so the
    /// buffer is moved to the device now.
    [[nodiscard]] Handle<cl_mem> make_buffer(Attempt& attempt, std::size_t size, Initially initially) const {
        if (initially == Initially::zero) {
            return {Adopt{}, create_zeroed_buffer(attempt, context_.raw(), MemFlags::read_write, size, 1)};
        }
        Handle<cl_mem> buffer{Adopt{}, create_buffer(attempt, context_.raw(), MemFlags::read_write, size, 1)};
        if (!attempt.failed() && !is_cpu_ && !is_in_callback()) {
            place(attempt, buffer, size);
        }
        return buffer;
    }

    /// A new buffer on the block's first `bytes`. The block is held until the driver has deleted that buffer.
    [[nodiscard]] Handle<cl_mem> lend(Attempt& attempt, PoolBlock& block, std::size_t bytes,
                                      Initially initially) const {
        const bool is_zeroed = initially == Initially::zero && !attempt.failed();
        if (is_zeroed && uses_host_memory()) {
            std::memset(block.state->host_memory(), 0, bytes);
        }
        const BufferRegion region{0, bytes};
        Handle<cl_mem> lent{Adopt{},
                            uses_host_memory()
                                ? create_buffer(attempt, context_.raw(), MemFlags::read_write | MemFlags::use_host_ptr,
                                                bytes, 1, block.state->host_memory())
                                : call<c::CreateSubBuffer>(attempt, block.buffer.raw(), cl_ulong{0},
                                                           to_c(BufferCreateType::region), &region)};
        tell_sanitizer(&SanitizerHooks::add_loan, lent.raw(), block.state->margin);
        if (is_zeroed && !uses_host_memory()) {
            zero_buffer(attempt, context_.raw(), device_.raw(), lent.raw(), bytes);
        }
        block.state->is_held.store(true);
        if (fencing_ == Fencing::before_release) {
            block.kept = {Adopt{}, add_reference(attempt, lent.raw())};
        } else {
            block.watch(attempt, lent.raw());
        }
        return lent;
    }

private:
    /// Such a device works in wrapped memory as in its own.
    static bool is_host(const Device& device) {
        return has(device.type(), DeviceType::cpu) && device.try_get<DeviceInfo::host_unified_memory>().value_or(false);
    }

    [[nodiscard]] bool uses_host_memory() const noexcept { return fencing_ == Fencing::none; }

    void place(Attempt& attempt, const Handle<cl_mem>& buffer, std::size_t size) const {
        SpareQueue queue{attempt, context_.raw(), device_.raw()};
        queue.run<c::EnqueueMigrateMemObjects>(attempt, queue.raw(), 1U, handles(&buffer),
                                               to_c(MemMigrationFlags::content_undefined));
        if (attempt.failed()) {
            explain_allocation(attempt, context_.raw(), size);
        }
    }

    Context context_;
    Device device_;
    bool is_cpu_ = has(device_.type(), DeviceType::cpu);
    Fencing fencing_ = Fencing::after_callback;
};

} // namespace clef::detail
