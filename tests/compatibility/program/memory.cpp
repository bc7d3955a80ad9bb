// Buffers, images, samplers, pipes, shared virtual memory and mappings.
#include "use.hpp"

namespace frozen {

using clef::Image;

static_assert(are_copyable<clef::Memory, Buffer, Image, clef::Sampler, clef::Pipe<float>, clef::Slice<float>,
                           clef::ImageRegion, clef::SvmSlice<float>, clef::SvmAllocator<float>>);
static_assert(are_movable<Buffer, Image, clef::Sampler, clef::Pipe<float>, clef::Svm<float>, clef::Mapping<float>,
                          clef::ImageMapping<float>, clef::PendingMapping<clef::Mapping<float>>>);

void making_buffers(const clef::Context& context, Floats& host, clef::MemFlags flags, const clef::MemProperties& more) {
    gives<Buffer>(Buffer{context, 8}, Buffer{context, 8, flags}, Buffer{context, 8, flags, more});
    gives<Buffer>(Buffer{context, host}, Buffer{context, host, flags}, Buffer{context, host, flags, more});
    gives<Buffer>(Buffer{context, {1.0F, 2.0F}}, Buffer{context, {1.0F, 2.0F}, flags}, clef::Buffer{context, host});
    gives<clef::Result<Buffer>>(Buffer::try_create(context, 8), Buffer::try_create(context, 8, flags, more),
                                Buffer::try_create(context, host), Buffer::try_create(context, host, flags, more));
    gives<Buffer>(Buffer::wrap(context, host), Buffer::wrap(context, host, flags));
}

void buffers(const Buffer& buffer, clef::MemFlags flags) {
    gives<float>(Buffer::value_type{}, clef::Slice<float>::value_type{});
    gives<clef::Memory>(buffer);
    gives<Buffer>(buffer.sub_buffer(0, 8), buffer.sub_buffer(0, 8, flags));
    gives<clef::Buffer<int>>(buffer.reinterpret<int>());
    gives<std::size_t>(buffer.size());
    buffer.on_destroy([] {});

    const clef::Slice<float> part = buffer.slice();
    gives<clef::Slice<float>>(buffer.slice(1), buffer.slice(1, 2), part.slice(), part.slice(1), part.slice(1, 2));
    gives<std::size_t>(part.offset(), part.size(), part.offset_bytes(), part.size_bytes());
    gives<cl_mem>(part.raw_buffer());
}

void making_images(Objects& my, clef::ImageFormat format, clef::MemFlags flags, const clef::MemProperties& more) {
    const clef::ImageDesc desc = clef::image_2d(8, 8);
    gives<clef::ImageDesc>(clef::image_1d(8), clef::image_3d(8, 8, 8), clef::image_1d_array(8, 2),
                           clef::image_2d_array(8, 8, 2), clef::image_1d_buffer(my.buffer, 8),
                           clef::image_2d(my.buffer, 8, 8), clef::image_2d(my.buffer, 8, 8, 64));
    gives<Image>(Image{my.context, format, desc}, Image{my.context, format, desc, flags, more},
                 Image{my.context, format, desc, my.host}, Image{my.context, format, desc, my.host, flags, more});
    gives<Image>(Image::wrap(my.context, format, desc, my.host), Image::wrap(my.context, format, desc, my.host, flags));
    gives<clef::Result<Image>>(Image::try_create(my.context, format, desc),
                               Image::try_create(my.context, format, desc, flags, more),
                               Image::try_create(my.context, format, desc, my.host),
                               Image::try_create(my.context, format, desc, my.host, flags, more));
}

void images(const Image& image) {
    gives<clef::Memory>(image);
    const clef::ImageRegion region = image.region({1, 1}, {2, 2});
    gives<clef::ImageRegion>(image, clef::ImageRegion{image});
    gives<clef::Extent>(image.extent(), region.extent());
    gives<clef::Origin>(region.origin());
    gives<clef::MemObjectType>(region.type());
    gives<std::size_t>(region.element_size());
    gives<cl_mem>(region.raw_image());
}

void samplers_and_pipes(const clef::Context& context) {
    gives<clef::Sampler>(clef::Sampler{context, false, clef::AddressingMode::clamp, clef::FilterMode::linear},
                         clef::Sampler{context, clef::SamplerProperties{}});
    gives<clef::Memory>(clef::Pipe<float>{context, 8});
    gives<clef::Result<clef::Pipe<float>>>(clef::Pipe<float>::try_create(context, 8));
    gives<float>(clef::Pipe<float>::value_type{});
}

void shared_virtual_memory(Objects& my, clef::SvmMemFlags flags) {
    using Svm = clef::Svm<float>;
    using Slice = clef::SvmSlice<float>;
    gives<float>(Svm::value_type{}, Slice::value_type{});
    gives<Svm>(Svm{my.queue, 8}, Svm{my.queue, 8, flags});
    gives<clef::Result<Svm>>(Svm::try_create(my.queue, 8), Svm::try_create(my.queue, 8, flags));

    const Slice part = my.svm.slice();
    gives<Slice>(my.svm.slice(1), my.svm.slice(1, 2), part.slice(), part.slice(1), part.slice(1, 2),
                 Slice::from_pointer(my.context, my.host.data(), 8));
    gives<float*>(my.svm.data(), part.data());
    gives<std::size_t>(my.svm.size(), my.svm.size_bytes(), part.size(), part.size_bytes());
}

void svm_allocators(const clef::Queue& queue, clef::SvmMemFlags flags) {
    using Allocator = clef::SvmAllocator<float>;
    static_assert(Allocator::propagate_on_container_move_assignment::value);
    static_assert(Allocator::propagate_on_container_swap::value);
    const Allocator allocator{queue, flags};
    std::vector<Allocator::value_type, Allocator> numbers(8, Allocator{queue});
    gives<clef::SvmSlice<float>>(clef::SvmSlice{numbers});
    allocator.deallocate(allocator.allocate(8), 8);
    gives<clef::Queue>(allocator.queue());
    gives<clef::SvmMemFlags>(allocator.flags());
    gives<bool>(allocator == clef::SvmAllocator<int>{allocator});
}

void mappings(clef::Mapping<float>& flat, clef::ImageMapping<float>& rows,
              clef::PendingMapping<clef::Mapping<float>>& pending) {
    gives<float>(clef::Mapping<float>::value_type{}, clef::ImageMapping<float>::value_type{});
    gives<float*>(flat.data(), flat.begin(), flat.end(), &flat[1], rows.row(1), rows.row(1, 2));
    gives<std::size_t>(flat.size(), rows.row_pitch_bytes(), rows.slice_pitch_bytes());
    gives<bool>(flat.empty());
    flat.unmap();
    rows.unmap();
    gives<clef::Event>(pending.event());
    gives<clef::Mapping<float>>(pending.get());
}

} // namespace frozen
