// Objects that start empty, and are assigned to later.
#include "use.hpp"

namespace frozen {

void empty_objects(Objects& my) {
    Objects late{clef::Platform{}, clef::Device{},      clef::Context{},   clef::Queue{}, clef::Program{},
                 clef::Kernel{},   std::move(my.typed), clef::Event{},     Buffer{},      clef::Image{},
                 clef::Sampler{},  clef::Pipe<float>{}, std::move(my.svm), Floats{}};
    late.queue = my.queue;
    gives<clef::Memory>(clef::Memory{});
    gives<clef::Event>(clef::UserEvent{});
}

} // namespace frozen
