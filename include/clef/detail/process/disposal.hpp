// Destroys a closure outside the driver's callback that has finished with it.
//
// A closure may own anything, and some destructors wait or queue a command, which deadlocks inside a callback. So the
// closure is destroyed on another thread. The callback waits for that thread, so that an ordinary closure is gone when
// it returns, but stops waiting once a destructor needs the driver to go on.
#pragma once

#include <clef/detail/base/config.hpp>

namespace clef::detail {

using Destroy = void (*)(void* object) noexcept;

/// Has another thread call `destroy(closure)`. If no thread can be started, this one does.
void destroy_on_other_thread(Destroy destroy, void* closure) noexcept;

/// A destructor calls this before it waits or queues a command. If a callback is waiting for it, that returns.
void let_callback_return() noexcept;

} // namespace clef::detail

#if CLEF_DEFINE_BODIES
#include <clef/impl/process/disposal.hpp>
#endif
