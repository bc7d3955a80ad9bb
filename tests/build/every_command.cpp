// Instantiates every class and every command, on a queue and through async(). It is compiled, and never run.
#include <clef/clef.hpp>

#include <array>
#include <string_view>
#include <utility>
#include <vector>

template class clef::Buffer<float>;
template class clef::Slice<float>;
template class clef::Svm<float>;
template class clef::SvmSlice<float>;
template class clef::SvmAllocator<float>;
template class clef::Pipe<float>;
template class clef::Mapping<float>;
template class clef::ImageMapping<float>;
template class clef::PendingMapping<clef::Mapping<float>>;
template class clef::TypedKernel<float>;

namespace every_command {

/// Takes what the calls return, since much of it must not be discarded.
template <class... Results>
void keep(const Results&... /*results*/) {}

struct Objects {
    clef::Device device = clef::default_device();
    clef::Context context{device};
    clef::Queue queue{context};
    clef::Program program = clef::Program::build(context, "");
    clef::Kernel kernel = program.kernel("k");
    std::vector<float> host;
    clef::Buffer<float> buffer{context, host};
    clef::Image image{context, {}, clef::image_2d(1, 1), host};
    clef::Sampler sampler{context, false, {}, {}};
    clef::Pipe<float> pipe{context, 1};
    clef::Svm<float> shared{queue, 1};

    template <class Commands>
    void commands(const Commands& on) {
        const auto transfers = [&](const auto& memory) {
            static_cast<void>(on.write(memory, host));
            static_cast<void>(on.read(memory, host));
            static_cast<void>(on.copy(memory, memory));
            static_cast<void>(on.migrate(memory));
        };
        transfers(buffer);
        transfers(image);
        transfers(shared);
        static_cast<void>(on.fill(buffer, 1));
        static_cast<void>(on.fill(image, cl_float4{}));
        static_cast<void>(on.fill(shared, 1));
        static_cast<void>(on.copy(buffer, image));
        static_cast<void>(on.copy(image, buffer));
        static_cast<void>(on.write_rect(buffer, {}, host, {}, {1}));
        static_cast<void>(on.read_rect(buffer, {}, host, {}, {1}));
        static_cast<void>(on.copy_rect(buffer, {}, buffer, {}, {1}));
        keep(on.map(buffer), on.template map<float>(image), on.map(shared));
        static_cast<void>(on.unmap(queue.map(buffer)));
        static_cast<void>(on.free(clef::Svm<float>{queue, 1}));
        static_cast<void>(on.launch(kernel, 1, 1, buffer, image, sampler, pipe, shared, queue, clef::Local<float>{1}));
        static_cast<void>(on.launch(program.kernel<float>("k"), 1, 1));
        static_cast<void>(on.launch_native([](float*) {}, buffer));
        static_cast<void>(on.marker());
        static_cast<void>(on.barrier());
    }

    void all() {
        const clef::UserEvent event{context};
        commands(queue);
        commands(queue.async(event));
        keep(queue.read(buffer), queue.read<float>(image), queue.read(shared));

        keep(clef::platforms(), device.platform().devices(), device.partition({}),
             device.try_get<clef::DeviceInfo::name>());
        keep(clef::Context{device, {}, [](std::string_view) {}}, clef::Context{device.platform(), {}},
             clef::Context{device.platform(), {}, {}, [](std::string_view) {}}, context.supported_image_formats({}));
        keep(clef::Buffer<float>::wrap(context, host), clef::Buffer<float>::try_create(context, host),
             buffer.reinterpret<int>());
        keep(clef::Image::wrap(context, {}, {}, host), clef::Image{context, {}, {}});
        keep(clef::Program::try_build(context, ""), clef::Program::from_il(context, host).build(),
             clef::Program::from_binaries(context, device, program.binaries()),
             clef::Program::link(context, program.compile()), program.kernels(), program.try_build().error().logs());
        program.set_specialization_constant(0, true);
        kernel.set_arg(0, buffer);
        kernel.set_exec_info({}, std::array{shared.data()});
        context.on_destroy([] {});
        buffer.on_destroy([] {});
        program.on_destroy([] {});
        event.on_complete([] {});
    }
};

} // namespace every_command
