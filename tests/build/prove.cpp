// prove FILE OPTIONS KERNEL...: prints what the split's proof knows of each kernel, a line for each.
// prove FILE OPTIONS: prints the tokens that its preprocessor gives.
// If the proof gives up on the file, it prints the cause and fails.
#undef CLEF_COMPILED // The preprocessor is among the bodies.
#include <clef/detail/split/proof.hpp>

#include <fstream>
#include <iostream>
#include <sstream>

namespace {

const char* print_facts(const std::string& source, const char* options, const std::vector<std::string>& kernels) {
    const clef::detail::SourceFacts facts = clef::detail::prove_kernels(source, options, kernels);
    for (const clef::detail::KernelFacts& kernel : facts.kernels) {
        std::cout << kernel.is_independent << ' ' << kernel.may_loop << ' ' << kernel.private_bytes << '\n';
    }
    return facts.obstacle;
}

const char* print_tokens(const std::string& source, const char* options) {
    namespace proof = clef::detail::proof;
    proof::Symbols symbols{proof::steps_for(source.size())};
    proof::Preprocessor preprocessor{symbols};
    preprocessor.read(proof::prelude_for(options, symbols));
    preprocessor.read(source);
    for (const proof::Id token : preprocessor.result()) {
        std::cout << symbols[token].text << '\n';
    }
    return symbols.obstacle();
}

} // namespace

// NOLINTNEXTLINE(bugprone-exception-escape): an error ends the run, with its message.
int main(int argc, char** argv) {
    std::ostringstream text;
    text << std::ifstream{argv[1], std::ios::binary}.rdbuf();
    const char* const obstacle =
        argc > 3 ? print_facts(text.str(), argv[2], {argv + 3, argv + argc}) : print_tokens(text.str(), argv[2]);
    std::cerr << (obstacle ? obstacle : "");
    return obstacle ? 1 : 0;
}
