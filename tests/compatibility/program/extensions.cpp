// The extensions' tables, command buffers, semaphores, and the extensions' kinds of memory.
#include "use.hpp"

#include <clef/api/pocl_content_size.hpp>
#include <clef/ext/command_buffer.hpp>
#include <clef/ext/device_address.hpp>
#include <clef/ext/icd.hpp>
#include <clef/ext/semaphore.hpp>
#include <clef/ext/usm.hpp>

#include <optional>
#include <string_view>

namespace frozen {

static_assert(are_copyable<clef::CommandBuffer, clef::Semaphore, clef::UsmSlice<float>, clef::UsmAllocator<float>,
                           clef::DeviceAddress<float>>);
static_assert(are_movable<clef::Usm<float>> && std::is_move_constructible_v<clef::MutableLaunch>);

void tables(const clef::Platform& platform) {
    using Table = clef::api::PoclContentSize;
    const clef::Result<Table> table = Table::load(platform);
    gives<bool>(table->has("clSetContentSizeBufferPoCL"), Table::load(platform.raw()).has_value(), Table::experimental);
    gives<std::string_view>(Table::name, Table::depends, Table::advertised_as);
    gives<clef::Version>(Table::revision);
}

void the_loader(const clef::Platform& platform) {
    gives<std::optional<clef::IcdlInfoView>>(clef::loader_info());
    gives<std::vector<clef::Platform>>(clef::driver_platforms(platform));
}

void command_buffers(Objects& my) {
    const clef::CommandBuffer commands{my.queue};
    gives<clef::CommandBuffer>(clef::CommandBuffer{my.queue, clef::CommandBufferPropertiesKhr{}},
                               clef::CommandBuffer{my.queue, clef::CommandBufferFlagsKhr::mutable_});
    commands.fill(my.buffer, 1);
    commands.fill(my.image, cl_float4{});
    commands.fill(my.svm, 1);
    commands.copy(my.buffer, my.buffer.slice(1));
    commands.copy(my.image, my.other_image);
    commands.copy(my.image, my.buffer);
    commands.copy(my.buffer, my.image);
    commands.copy(my.svm, my.svm.slice(1));
    commands.copy_rect(my.buffer, {}, my.buffer, {{1}}, {1, 1});
    commands.launch(my.kernel, 8, 1, my.buffer);
    commands.launch(my.typed, 8, 1);
    commands.barrier();

    const clef::SyncPointKhr point = commands.async().fill(my.buffer, 1);
    gives<clef::SyncPointKhr>(commands.async(point).launch(my.kernel, 8), commands.async(point, point).barrier());
    commands.finalize();
    commands.enqueue();
    commands.enqueue(my.queue);
    gives<clef::Event>(commands.enqueue(my.queue.async(my.event)));
    gives<cl_command_buffer_khr>(commands.raw());
    gives<clef::Version>(commands.revision());
}

void mutable_launches(Objects& my, const clef::CommandBuffer& commands) {
    clef::MutableLaunch step = commands.launch_mutable(my.kernel, 8, 1, my.buffer);
    gives<clef::MutableLaunch>(commands.launch_mutable(my.typed, 8, 1));
    step.set_arg(0, 1);
    step.set_args(1, my.buffer, my.svm, nullptr, clef::Local<float>{8});
    step.set_range(8);
    gives<clef::SyncPointKhr>(step.sync_point());
    gives<cl_mutable_command_khr>(step.raw());
}

void semaphores(Objects& my, clef::ExternalSemaphoreHandleTypeKhr type) {
    const clef::Semaphore semaphore{my.context};
    gives<clef::Semaphore>(clef::Semaphore{my.context, clef::SemaphorePropertiesKhr{}});
    semaphore.signal(my.queue);
    semaphore.wait(my.queue);
    gives<clef::Event>(semaphore.signal(my.queue.async(), 1U), semaphore.wait(my.queue.async(), 1U));
    gives<int>(semaphore.export_fd(), semaphore.export_fd(type));
    gives<void*>(semaphore.export_handle(), semaphore.export_handle(type));
    semaphore.reimport_sync_fd(3);
    gives<cl_semaphore_khr>(semaphore.raw());
}

void unified_shared_memory(Objects& my, clef::UsmKind kind, const clef::MemPropertiesIntel& properties) {
    using Usm = clef::Usm<float>;
    using Slice = clef::UsmSlice<float>;
    gives<float>(Usm::value_type{}, Slice::value_type{});
    const Usm usm{my.queue, 8, kind};
    gives<Usm>(Usm{my.queue, 8, kind, properties});
    gives<clef::Result<Usm>>(Usm::try_create(my.queue, 8, kind), Usm::try_create(my.queue, 8, kind, properties));

    const Slice part = usm.slice();
    gives<Slice>(usm.slice(1), usm.slice(1, 2), part.slice(), part.slice(1), part.slice(1, 2));
    gives<float*>(usm.data(), part.data());
    gives<std::size_t>(usm.size(), usm.size_bytes(), part.size(), part.size_bytes());
    gives<clef::MemInfoIntelView>(usm.info(), part.info());
    gives<clef::UsmKind>(usm.kind());

    my.queue.fill(usm, 1);
    const Usm other{my.queue, 8, kind};
    my.queue.copy(usm, other.slice());
    my.queue.write(usm, my.host);
    my.queue.migrate(usm);
    my.queue.launch(my.kernel, 8, usm, part);
    gives<Floats>(my.queue.read(usm));
}

void usm_allocators(const clef::Queue& queue, clef::UsmKind kind, const clef::MemPropertiesIntel& properties) {
    using Allocator = clef::UsmAllocator<float>;
    static_assert(Allocator::propagate_on_container_move_assignment::value);
    static_assert(Allocator::propagate_on_container_swap::value);
    const Allocator allocator{queue, kind, properties};
    std::vector<Allocator::value_type, Allocator> numbers(8, Allocator{queue});
    gives<clef::UsmSlice<float>>(clef::UsmSlice{numbers});
    allocator.deallocate(allocator.allocate(8), 8);
    gives<clef::Queue>(allocator.queue());
    gives<clef::UsmKind>(allocator.kind());
    gives<bool>(allocator == clef::UsmAllocator<int>{allocator});
}

void device_addresses(Objects& my) {
    const clef::DeviceAddress start{my.buffer, my.device};
    gives<cl_ulong>(start.value());
    my.queue.launch(my.kernel, 8, start + 1);
}

} // namespace frozen
