#pragma once

#include <clef/context.hpp>
#include <clef/detail/arguments/argument.hpp>
#include <clef/detail/arguments/vector_alignment.hpp>
#include <clef/detail/commands/sink.hpp>
#include <clef/detail/commands/svm_free.hpp>
#include <clef/detail/types/count.hpp>
#include <clef/detail/types/host_range.hpp>

#include <type_traits>

namespace clef {

template <class T>
class Svm;
template <class T>
class SvmAllocator;

/// Consecutive elements of shared virtual memory, for commands and as a kernel argument. It owns nothing, and
/// using it throws Error once its Svm or its container has freed the memory.
template <class T>
class SvmSlice {
public:
    /// The type of the elements.
    using value_type = T;

    /// The elements of a container that uses SvmAllocator.
    template <class Container>
        requires std::is_same_v<typename Container::allocator_type, SvmAllocator<T>>
    explicit SvmSlice(Container& container) noexcept
        : data_(container.data()), size_(container.size()), watch_(detail::watch_container_memory(data_)) {}

    /// Memory from elsewhere: any host memory if the devices have fine_grain_system, or an allocation made in C.
    [[nodiscard]] static SvmSlice from_pointer(const Context& context, T* data, detail::Count count) {
        detail::require<detail::c::SetKernelArgSVMPointer>(context.raw());
        return {data, count, {}};
    }

    /// The address of the elements, and their size in elements and in bytes.
    [[nodiscard]] T* data() const noexcept { return data_; }
    [[nodiscard]] std::size_t size() const noexcept { return size_; }
    [[nodiscard]] std::size_t size_bytes() const noexcept { return size_ * sizeof(T); }

    /// A part of this slice. Throws Error if it runs past the end.
    [[nodiscard]] SvmSlice slice(detail::Count offset, detail::Count count) const {
        detail::check_within("taking a slice", offset, count, size_);
        return {data_ + offset, count, watch_};
    }

    /// The elements from `offset` to the end.
    [[nodiscard]] SvmSlice slice(detail::Count offset = std::size_t{0}) const {
        const std::size_t start = offset;
        return slice(start, start < size_ ? size_ - start : 0);
    }

private:
    friend Svm<T>;
    friend detail::Access;

    SvmSlice(T* data, std::size_t size, detail::SharedWatch watch) noexcept : data_(data), size_(size), watch_(watch) {}

    T* data_;
    std::size_t size_;
    detail::SharedWatch watch_;
};

template <class Container>
SvmSlice(Container&) -> SvmSlice<typename Container::value_type>;

namespace detail {

/// An Svm<T> or an SvmSlice<T>.
template <class Part>
concept SvmPart = std::is_same_v<decltype(std::declval<const Part&>().slice()), SvmSlice<typename Part::value_type>>;

template <class T>
struct Argument<SvmSlice<T>> {
    using Command = c::SetKernelArgSVMPointer;
    static constexpr ArgumentType type{ArgumentType::Kind::memory, value_type_of<T>(), "Svm"};
    static constexpr bool is_copied = true;

    static void set(Attempt& attempt, cl_kernel kernel, cl_uint index, const SvmPart auto& memory) noexcept {
        check_address(attempt, Command::name, kernel, index, reinterpret_cast<std::uintptr_t>(memory.data()));
        call<Command>(attempt, kernel, index, memory.data());
    }
};

/// How commands reach memory that they know by its address. `through` gives the sink to use. An extension specializes
/// this for its own memory, with a sink that calls its functions in place of those for SVM.
template <class Slice>
struct Route {};

template <class T>
struct Route<SvmSlice<T>> {
    template <class Sink>
    static Sink through(const Sink& sink, SvmSlice<T> memory) {
        check_usable(Access::watch(memory), sink.queue);
        if constexpr (requires { sink.recording; }) {
            sink.recording->keep(nullptr, 0, memory);
        }
        return sink;
    }
};

template <class Part>
using RouteOf = Route<decltype(std::declval<const Part&>().slice())>;

/// Memory that is known by its address: an Svm<T> or a Usm<T>, or a slice of either.
template <class Part>
concept PointerPart = requires(const Part& part, QueueSink sink) { RouteOf<Part>::through(sink, part.slice()); };

} // namespace detail
} // namespace clef
