#pragma once

#include <clef/detail/commands/buffer_commands.hpp>
#include <clef/detail/commands/image_commands.hpp>
#include <clef/detail/commands/kernel_commands.hpp>
#include <clef/detail/commands/map_commands.hpp>
#include <clef/detail/commands/native_commands.hpp>
#include <clef/detail/commands/order_commands.hpp>
#include <clef/detail/commands/rect_commands.hpp>
#include <clef/detail/commands/svm_commands.hpp>
#include <clef/detail/commands/transfer_commands.hpp>

#include <type_traits>

namespace clef::detail {

/// The commands that involve only the device, and so can be recorded as well as queued.
template <class Self>
class CLEF_EMPTY_BASES DeviceCommands : public BufferCommands<Self>,
                                        public ImageCommands<Self>,
                                        public KernelCommands<Self>,
                                        public RectCommands<Self>,
                                        public SvmCommands<Self> {
public:
    using BufferCommands<Self>::copy, ImageCommands<Self>::copy, SvmCommands<Self>::copy;
    using BufferCommands<Self>::fill, ImageCommands<Self>::fill, SvmCommands<Self>::fill;

    template <class Part, class Value>
        requires(std::is_integral_v<typename Part::value_type> && std::is_floating_point_v<Value>)
    void fill(const Part&, Value) const = delete; // The elements are integers, so the fraction would be lost.
};

/// Every command of a queue, with or without async().
template <class Self>
class CLEF_EMPTY_BASES QueueCommands : public DeviceCommands<Self>,
                                       public ImageTransferCommands<Self>,
                                       public MapCommands<Self>,
                                       public NativeCommands<Self>,
                                       public OrderCommands<Self>,
                                       public RectTransferCommands<Self>,
                                       public SvmTransferCommands<Self>,
                                       public TransferCommands<Self> {
public:
    using ImageTransferCommands<Self>::read, SvmTransferCommands<Self>::read, TransferCommands<Self>::read;
    using ImageTransferCommands<Self>::write, SvmTransferCommands<Self>::write, TransferCommands<Self>::write;
    using OrderCommands<Self>::migrate, SvmTransferCommands<Self>::migrate;

    // For a call that fits none of the above, a compiler prints these lines in place of every candidate.
    void write(...) const = delete; // Pass the device's memory, then a contiguous range such as std::span{pointer, n}.
    void read(...) const = delete;  // Pass the device's memory, then a contiguous range; or read<Pixel>(image).
};

} // namespace clef::detail
