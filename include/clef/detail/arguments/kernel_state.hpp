// What Clef knows of a kernel. Only bodies include this; to a user's file a KernelState is just a name.
#pragma once

#include <clef/detail/arguments/signature.hpp>
#include <clef/detail/handles/handle.hpp>
#include <clef/detail/process/watched_memory.hpp>
#include <clef/detail/split/split_state.hpp>
#include <clef/detail/types/kernel_traits.hpp>

#include <array>
#include <atomic>
#include <memory>
#include <mutex>
#include <optional>
#include <vector>

namespace clef::detail {

struct ImageFunction;

/// One parameter of a kernel, and what is known of its argument.
struct Parameter {
    ParameterType wanted{};
    /// For an image: a function that the kernel surely calls on it, and that suits only some channels. Or null.
    const ImageFunction* image_function = nullptr;
    /// The type that set_arg() last checked against it.
    const ArgumentType* checked = nullptr;
    /// The type of its argument, if the checks that this passed hold for the next of that type too. For an object or
    /// local memory, the next must be the same as `last`.
    const ArgumentType* repeatable = nullptr;
    /// Its last argument, of which only a C handle and a size may still be read.
    ArgumentValue last{};
    /// The buffer_generation in which that was checked, or 0 if each launch must check it.
    std::size_t generation = 0;
    /// The C handle that the driver was given, if its argument is an object. That may have been destroyed since.
    const void* handle = nullptr;
    /// Tells whether a memory object still exists, if arguments are watched.
    std::shared_ptr<const MemoryLifetime> lifetime{};
    /// The same for shared memory, which is always watched.
    SharedWatch shared{};
    /// Its argument if that is a sampler, and arguments are watched. No callback tells of a sampler's end, and it takes
    /// no room to speak of, so it is kept.
    Handle<cl_sampler> sampler{};
    /// The size of its argument if that has no value, as a null pointer and local memory haven't. Otherwise 0.
    std::size_t valueless_size = 0;
    /// Whether Clef has ever set its argument.
    bool is_set = false;
    /// Whether that has ever been shared memory, and whether it is now.
    bool was_shared = false;
    bool is_shared = false;
};

/// What the stack that a work-group shares allows a kernel. See Quirk::private_arrays_share_stack.
struct StackLimit {
    /// How many work-items fit on it, or 0 if as many do as the driver takes in a group, which is `largest_group`.
    std::size_t items = 0;
    std::size_t largest_group = 0;
    /// Whether the kernel can't tell its groups, so that the user's may be replaced.
    bool is_independent = false;
};

/// What each launch of a kernel on one device must keep to.
struct DeviceLimits {
    cl_device_id device = nullptr;
    /// Whether the kernel's program is built for it.
    bool has_code = true;
    /// The local memory that each launch must be held to, or 0 if none need be.
    cl_ulong local_memory = 0;
    /// The bytes of local arguments with which the kernel was last found to fit in that.
    std::optional<cl_ulong> local_arguments_that_fit{};
    /// The kernel's reqd_work_group_size, or zeros.
    std::array<std::size_t, 3> required_group{};
    StackLimit stack{};
};

/// A kernel's handle, and what Clef has learnt about it.
struct KernelState {
    /// The kernel's program. Some drivers refuse one that the user has released, even while its kernels live.
    Handle<cl_program> program;
    Handle<cl_kernel> kernel;
    /// Whether the user has the C handle, and so may have replaced any argument that `parameters` tells of.
    std::atomic<bool> is_exposed{};
    /// Whether typedefs and structs are known to fit, so that the compiler is never asked about them.
    bool is_trusted = false;
    /// Whether count_kernel() has counted it.
    bool is_counted = false;
    /// What `clefgen kernels` found in its body, if it is a typed kernel.
    KernelTraits traits{};

    /// Guards the members below. A launch holds it from its first argument until it is queued, since a driver has only
    /// one set of arguments for a kernel.
    std::mutex mutex{};
    /// The kernel's context. It is null until the first check, which fills in `parameters` too.
    cl_context context = nullptr;
    std::vector<Parameter> parameters{};
    /// The list of types that last passed the check. It is null at first, and after set_arg().
    const ArgumentType* checked = nullptr;
    /// The limits on each device of the context. It is empty until the first launch.
    std::vector<DeviceLimits> limits{};
    /// Whether none of them limits anything, so that no launch needs a check.
    bool runs_anywhere = false;
    /// The last queue that was found to be of the kernel's context.
    cl_command_queue checked_queue = nullptr;
    SplitState split{};
};

} // namespace clef::detail
