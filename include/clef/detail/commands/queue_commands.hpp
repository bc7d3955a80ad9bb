#pragma once

#include <clef/detail/commands/buffer_commands.hpp>
#include <clef/detail/commands/kernel_commands.hpp>
#include <clef/detail/commands/transfer_commands.hpp>

namespace clef::detail {

/// Every command of a queue, with or without async().
template <class Self>
class CLEF_EMPTY_BASES QueueCommands : public BufferCommands<Self>,
                                       public KernelCommands<Self>,
                                       public TransferCommands<Self> {};

} // namespace clef::detail
