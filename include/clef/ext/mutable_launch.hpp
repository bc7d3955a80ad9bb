#pragma once

#include <clef/detail/ext/recording.hpp>
#include <clef/local.hpp>

#include <array>

namespace clef {
namespace detail {

/// Kernel arguments in the form that an update takes: shared virtual memory is listed apart from the rest.
template <std::size_t Capacity>
class ArgumentUpdates {
public:
    template <class T>
    void add(cl_uint index, const T& argument) {
        if constexpr (SvmPart<T>) {
            check_not_freed(Access::watch(argument));
            svm_[svm_count_++] = {index, 0, argument.data()};
        } else if constexpr (!std::is_same_v<typename Argument<T>::Command, c::SetKernelArg>) {
            static_assert(!std::is_same_v<T, T>, "mutable dispatch has no way to pass USM or a device address");
        } else if constexpr (Argument<T>::type.kind == ArgumentType::Kind::local) {
            plain_[plain_count_++] = {index, argument.size_bytes(), nullptr};
        } else if constexpr (std::is_null_pointer_v<T>) {
            plain_[plain_count_++] = {index, sizeof(cl_mem), &no_memory_};
        } else if constexpr (std::is_base_of_v<HandleArgument, Argument<T>>) {
            if (!argument.raw()) {
                fail(c::UpdateMutableCommandsKHR::name, ErrorCode::invalid_arg_value, "argument ", index,
                     " is empty: it was default-constructed or moved from");
            }
            plain_[plain_count_++] = {index, sizeof(void*), &Access::raw(argument)};
        } else {
            plain_[plain_count_++] = {index, sizeof argument, &argument};
        }
    }

    [[nodiscard]] MutableDispatchConfigKhr config() const noexcept {
        return {.num_args = plain_count_,
                .num_svm_args = svm_count_,
                .arg_list = plain_count_ > 0 ? plain_.data() : nullptr,
                .arg_svm_list = svm_count_ > 0 ? svm_.data() : nullptr};
    }

private:
    std::array<MutableDispatchArgKhr, Capacity> plain_{};
    std::array<MutableDispatchArgKhr, Capacity> svm_{};
    cl_uint plain_count_ = 0;
    cl_uint svm_count_ = 0;
    cl_mem no_memory_ = nullptr;
};

} // namespace detail

/// A recorded launch that can be changed between runs, once its command buffer is finalized. It keeps that buffer
/// alive, and has a getter for each MutableCommandInfoKhr.
class MutableLaunch : public detail::MutableCommandInfoKhrGetters<
                          detail::Queries<MutableLaunch, detail::NoBase, MutableCommandInfoKhr>> {
    using Update = detail::c::UpdateMutableCommandsKHR;
    using Fields = MutableDispatchFieldsKhr;

public:
    MutableLaunch(const detail::Shared<detail::Recording>& recording, Kernel kernel, cl_uint dimensions,
                  cl_mutable_command_khr raw, SyncPointKhr point) noexcept
        : recording_(recording), kernel_(std::move(kernel)), raw_(raw), dimensions_(dimensions), point_(point) {}

    /// The C handle, which the command buffer owns.
    [[nodiscard]] cl_mutable_command_khr raw() const noexcept { return raw_; }

    /// The sync point, for the commands that wait for this one.
    [[nodiscard]] SyncPointKhr sync_point() const noexcept { return point_; }

    /// Replaces one argument, and keeps it alive if it is an object. Throws Error if it doesn't fit its parameter.
    template <class T>
    void set_arg(detail::Count index, const T& argument) {
        detail::check_type(detail::Access::state(kernel_), index, detail::argument_types<T>[0]);
        set_from(static_cast<cl_uint>(index), argument);
    }

    /// Replaces every argument in one update.
    template <class First, class... Rest>
    void set_args(const First& first, const Rest&... rest) {
        detail::check_types<First, Rest...>(detail::Access::state(kernel_));
        set_from(0, first, rest...);
    }

    /// Replaces the range. Without a local size, the last one stays. Throws Error unless it has as many dimensions as
    /// the recorded one.
    void set_range(const NDRange& range) {
        if (range.dimensions() != dimensions_ || range.empty()) {
            detail::fail(Update::name, ErrorCode::invalid_value, "the range must have the ", dimensions_,
                         " dimensions of the recorded one, and not be empty");
        }
        const detail::WorkSizes& sizes = detail::Access::sizes(range);
        detail::Attempt attempt;
        detail::check_range(attempt, Update::name, recording_->queue.raw(), nullptr, sizes);
        attempt.throw_if_failed();
        // A null offset would leave an earlier one in place.
        const bool sets_offset = sizes.has_offset || has(recording_->updatable, Fields::global_offset);
        const std::size_t no_offset[3]{};
        const std::size_t* const offset = sizes.has_offset ? sizes.offset : no_offset;
        update({.global_work_offset = sets_offset ? offset : nullptr,
                .global_work_size = sizes.global,
                .local_work_size = range.local_sizes().data()},
               Fields::global_size | (sets_offset ? Fields::global_offset : Fields{}) |
                   (sizes.has_local ? Fields::local_size : Fields{}));
    }

private:
    friend detail::Access;

    template <class... Arguments>
    void set_from(cl_uint first, const Arguments&... arguments) const {
        detail::ArgumentUpdates<sizeof...(Arguments)> updates;
        cl_uint index = first;
        ((detail::check_value(detail::Access::state(kernel_), index, detail::argument_types<Arguments>[0],
                              detail::value_of(arguments)),
          updates.add(index++, arguments)),
         ...);
        update(updates.config(), Fields::arguments);
        recording_->keep(raw_, first, arguments...);
    }

    void update(MutableDispatchConfigKhr config, Fields fields) const {
        recording_->expect_finalized(Update::name, true);
        if (const Fields lacking = fields & ~recording_->updatable; lacking != Fields{}) {
            detail::fail(Update::name, ErrorCode::invalid_operation, "the device can't update ",
                         detail::c_names_of_bits(lacking));
        }
        config.command = raw_;
        config.work_dim = dimensions_;
        const cl_uint type = detail::to_c(CommandBufferUpdateTypeKhr::structure_type_mutable_dispatch_config);
        const void* configs[] = {&config};
        detail::call_or_throw<Update>(&recording_->updates.value(), recording_->raw, 1U, &type, &configs[0]);
    }

    void ask(detail::Attempt& attempt, MutableCommandInfoKhr query, std::size_t size, void* value,
             std::size_t* size_ret) const noexcept {
        detail::call<detail::c::GetMutableCommandInfoKHR>(attempt, &*recording_->updates, raw_, detail::to_c(query),
                                                          size, value, size_ret);
    }

    detail::Shared<detail::Recording> recording_;
    /// The kernel, which new arguments are checked against.
    Kernel kernel_;
    cl_mutable_command_khr raw_;
    cl_uint dimensions_;
    SyncPointKhr point_;
};

} // namespace clef
