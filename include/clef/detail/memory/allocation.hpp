// Creates buffers, and says which limit a failed allocation broke.
#pragma once

#include <clef/detail/handles/handle.hpp>
#include <clef/detail/query/ask.hpp>
#include <clef/detail/types/count.hpp>

namespace clef::detail {

/// From this size on, writing a new buffer is at least twice as fast as the copy of Quirk::slow_copy_host_ptr.
inline constexpr std::size_t large_copy_bytes = std::size_t{4} << 20;

/// Fails the attempt if the size of an allocation overflows. Returns that size in bytes.
std::size_t allocation_size(Attempt& attempt, const char* action, std::size_t count, std::size_t element_size) noexcept;

/// Gives a failure its cause, if that is a flag about host memory which doesn't go with the call.
void explain_host_flags(Attempt& attempt) noexcept;

/// Gives a failed allocation its cause.
void explain_allocation(Attempt& attempt, cl_context context, std::size_t bytes) noexcept;

/// Fails the attempt if no device of the context takes an object of this size.
void check_allocation_limit(Attempt& attempt, const char* action, cl_context context, std::size_t bytes) noexcept;

/// The size of a memory object, or 0 for no_elements(). Throws if the driver doesn't give it.
std::size_t size_in_bytes(cl_mem memory);

/// Creates a buffer of `count` elements, or gives no_elements(). Every buffer that Clef makes is made here. `host` is
/// the memory that the flags ask to copy or to use, and `properties` a C list; both may be null.
cl_mem create_buffer(Attempt& attempt, cl_context context, MemFlags flags, std::size_t count, std::size_t element_size,
                     const void* host = nullptr, const cl_ulong* properties = nullptr) noexcept;

} // namespace clef::detail

#if CLEF_DEFINE_BODIES
#include <clef/impl/memory/allocation.hpp>
#endif
