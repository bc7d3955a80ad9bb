// The short ways to test, choose, read and write.
#include "use.hpp"

#include <array>

namespace frozen {

void tests_and_choices(Objects& my, clef::MemFlags flags) {
    gives<bool>(clef::has_any(flags, clef::MemFlags::read_only), !flags);
    gives<bool>(static_cast<bool>(my.queue), static_cast<bool>(my.typed), my.queue.operator bool());
    gives<bool>(my.device.has_feature("__opencl_c_fp64"));
    gives<clef::Device>(clef::default_device("0"));
}

void single_elements(Objects& my) {
    my.queue.write_one(my.buffer, 1.0F);
    my.queue.write_one(my.svm, 1.0F, 5);
    gives<clef::Event>(my.queue.async().write_one(my.buffer, 1.0F, 5));
    gives<float>(my.queue.read_one(my.buffer), my.queue.read_one(my.svm, 5));
    clef::PendingRead<float> pending = my.queue.async().read(my.buffer);
    gives<clef::Event>(pending.event());
    gives<Floats>(pending.get());
}

void conversions(Objects& my) {
    const clef::Slice<float> whole = my.buffer;
    const clef::ImageRegion kept = clef::Image{my.image};
    gives<std::size_t>(whole.size(), kept.element_size(), my.buffer.size_bytes());
    gives<clef::NDRange>(clef::NDRange{clef::Extent{8, 8}}, clef::NDRange{std::array{8, 8}});
    gives<std::size_t>(Buffer{my.context, Floats{}}.size());
}

void typed_getters(Objects& my) {
    clef::TypedKernel<float> late;
    late = my.typed.clone();
    gives<clef::TypedKernel<float>::Raw>(late.raw());
    gives<std::string>(late.function_name(), late.arg_info(0).type_name());
    gives<std::size_t>(late.work_group_info(my.device).work_group_size());
    gives<clef::KernelSubGroupInfoView>(late.sub_group_info(my.device));
}

} // namespace frozen
