// Kernels in files, and a header that `clefgen kernels` wrote.
#include "use.hpp"

#include <clef/ext/command_buffer.hpp>
#include <clef/program_cache.hpp>
#include <clef/source.hpp>
#include <clef/unaligned.hpp>

#include <compatibility/stored/kernels/every_kind.h>

#include <fstream>

namespace frozen {

void sources(const std::filesystem::path& file) {
    std::ofstream{file} << "kernel void k() {}";
    gives<std::string>(clef::load_source(file), clef::load_source(file, {"."}));
    gives<std::string>(clef::load_source({file, file, file}), clef::load_source({file, file, file}, {"."}));
    gives<std::string>(clef::join_source({{"a.cl", ""}}), clef::join_source({{"a.cl", ""}}, {{"a.h", ""}}));
}

void generated_kernels(Objects& my, const clef::ProgramCache& cache) {
    every_kind::Kernels kernels;
    kernels = every_kind::Kernels{my.context};
    gives<every_kind::Kernels>(every_kind::Kernels{my.context, "-DN=1"}, kernels.clone());
    gives<every_kind::Kernels>(every_kind::Kernels{my.context, cache}, every_kind::Kernels{my.context, cache, "-DN=1"});
    gives<clef::Program>(kernels.program());
    gives<std::string>(kernels.step.clone().function_name());

    const clef::Buffer<every_kind::Packed> packed{my.context, 4};
    my.queue.launch(kernels.step, 8, my.buffer, every_kind::real_t{1});
    my.queue.launch(kernels.grouped, kernels.grouped.rounded_up(7), my.svm, clef::Local<float>{4});
    my.queue.launch(kernels.values, 8, 1, cl_float4{}, every_kind::quick, every_kind::Particle{}, packed, my.buffer);
    my.queue.launch(kernels.pictures, 8, my.image, my.image, my.sampler);
    gives<clef::Event>(my.queue.async().launch(kernels.step, 8, my.buffer, 1.0F));

    const clef::CommandBuffer commands{my.queue, clef::CommandBufferFlagsKhr::mutable_};
    commands.launch(kernels.step, 8, my.buffer, 1.0F);
    gives<clef::MutableLaunch>(commands.launch_mutable(kernels.step, 8, my.buffer, 1.0F));
}

void unaligned_members() {
    clef::Unaligned<int> number;
    number = clef::Unaligned<int>{1};
    const int plain = number;
    gives<int>(number.get(), plain);
}

} // namespace frozen
