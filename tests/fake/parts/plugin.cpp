#include "fake/parts/plugin.hpp"

#include "fake_driver/entries.hpp"

FAKE_EXPORT const Plugin* clef_test_plugin() {
    static constexpr Plugin plugin{
        [](const clef::Context& context, const char* source) {
            return clef::Program::build(context, source).kernel("k");
        },
        [](const clef::Queue& queue, clef::Kernel& kernel, int value) {
            const clef::Kernel taken = std::move(kernel);
            return queue.async().launch(taken, 1, value);
        },
        [](const Plugin& other, const clef::Context& context) -> std::string {
            try {
                other.build(context, "#error across");
            } catch (const clef::BuildError& error) {
                return error.logs().at(0).text;
            }
            return "";
        },
    };
    return &plugin;
}
