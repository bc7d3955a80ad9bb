// Memory that is not zeroed.
#include "use.hpp"

#include <clef/ext/usm.hpp>
#include <clef/pinned.hpp>
#include <clef/pool.hpp>

namespace frozen {

void uninitialized_memory(Objects& my, clef::MemFlags flags, clef::ImageFormat format, const clef::BufferPool& pool) {
    const clef::Uninitialized tag = clef::uninitialized;
    gives<Buffer>(Buffer{my.context, 8, tag}, Buffer{my.context, 8, tag, flags}, Buffer{my.context, 8, tag, flags, {}},
                  Buffer::try_create(my.context, 8, tag).value());
    gives<clef::Image>(clef::Image{my.context, format, clef::image_2d(2, 2), tag},
                       clef::Image::try_create(my.context, format, clef::image_2d(2, 2), tag, flags).value());
    gives<clef::Svm<float>>(clef::Svm<float>{my.queue, 8, tag}, clef::Svm<float>::try_create(my.queue, 8, tag).value());
    gives<clef::Usm<float>>(clef::Usm<float>{my.queue, 8, clef::UsmKind::device, tag},
                            clef::Usm<float>::try_create(my.queue, 8, clef::UsmKind::device, tag).value());
    gives<clef::PinnedArray<float>>(clef::PinnedArray<float>{my.context, 8, tag});
    gives<clef::PooledBuffer<float>>(pool.acquire<float>(8, tag), pool.try_acquire<float>(8, tag).value());
}

void uninitialized_with_options(Objects& my, clef::MemFlags flags, clef::ImageFormat format,
                                clef::SvmMemFlags svm_flags) {
    const clef::Uninitialized tag{};
    gives<clef::Result<Buffer>>(Buffer::try_create(my.context, 8, tag, flags, {}));
    gives<clef::Image>(clef::Image{my.context, format, clef::image_2d(2, 2), tag, flags, {}},
                       clef::Image::try_create(my.context, format, clef::image_2d(2, 2), tag).value(),
                       clef::Image::try_create(my.context, format, clef::image_2d(2, 2), tag, flags, {}).value());
    gives<clef::Svm<float>>(clef::Svm<float>{my.queue, 8, tag, svm_flags},
                            clef::Svm<float>::try_create(my.queue, 8, tag, svm_flags).value());
    gives<clef::Usm<float>>(clef::Usm<float>{my.queue, 8, clef::UsmKind::host, tag, {}},
                            clef::Usm<float>::try_create(my.queue, 8, clef::UsmKind::host, tag, {}).value());
}

} // namespace frozen
