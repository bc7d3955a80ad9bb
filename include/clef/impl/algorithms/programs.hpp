// Builds the algorithms' programs, and keeps them.
#pragma once

#include <clef/impl/algorithms/recipe.hpp>
#include <clef/program_cache.hpp>

#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

namespace clef::detail::algorithms {

/// The kernels of one recipe.
class Kernels {
public:
    Kernels(const char* algorithm, const Shape& shape, Program program) noexcept
        : algorithm_(algorithm), shape_(shape), program_(std::move(program)) {}

    [[nodiscard]] const Shape& shape() const noexcept { return shape_; }

    /// The kernel whose name is the algorithm's and this suffix. `addresses` has a bit for each parameter that gets
    /// shared memory. Each such set has its own kernel, because of Quirk::parameter_stays_shared.
    KernelState& find(std::string_view suffix, unsigned addresses) {
        for (const Made& made : made_) {
            if (made.addresses == addresses && made.suffix == suffix) {
                return Access::state(made.kernel);
            }
        }
        made_.push_back({std::string{suffix}, addresses, program_.kernel(concat(algorithm_, suffix))});
        KernelState& state = Access::state(made_.back().kernel);
        set_trusted(state, true);
        return state;
    }

private:
    struct Made {
        std::string suffix;
        unsigned addresses;
        Kernel kernel;
    };

    const char* algorithm_;
    Shape shape_;
    Program program_;
    std::vector<Made> made_;
};

CLEF_COLD bool needs_doubles(const ElementType& type) noexcept {
    const char* const definitions = type.declaration.definitions;
    return definitions ? std::string_view{definitions}.find("cl_khr_fp64") != std::string_view::npos
                       : type.is_floating() && type.value().size == sizeof(cl_double);
}

/// Throws a failed build's error, which quotes the user's expressions.
[[noreturn]] CLEF_COLD void refuse_build(const char* action, const Recipe& recipe, const BuildError& error) {
    std::string cause;
    for (const Function& function : recipe.functions) {
        if (function.is_users) {
            cause += concat(cause.empty() ? "the expression \"" : ", or \"", function.formula.text, "\" of");
            for (const Variable& variable : {function.first, function.second}) {
                cause += variable.name ? concat(" (", users_name_of(*variable.type), ' ', variable.name, ')') : "";
            }
        }
    }
    if (cause.empty() || error.code() != ErrorCode::build_program_failure) {
        throw_error(error);
    }
    cause += " doesn't compile";
    for (const BuildError::Log& log : error.logs()) {
        cause += concat('\n', log.text);
    }
    throw_error(BuildError{make_error(action, error.code(), cause), error.logs()});
}

class Programs {
public:
    Programs(Context context, Device device, const ProgramCache* cache, const AlgorithmOptions& options)
        : context_(std::move(context)), device_(std::move(device)), cache_(cache),
          limits_(limits_of(device_, options)) {}

    [[nodiscard]] const Context& context() const noexcept { return context_; }
    [[nodiscard]] const Limits& limits() const noexcept { return limits_; }

    /// The recipe's kernels, which are built at its first use. They last as long as this object.
    Kernels& kernels_for(const char* action, const Recipe& recipe) {
        write_key(key_, recipe);
        const auto found = built_.find(key_);
        return found != built_.end() ? found->second : built_.emplace(key_, build(action, recipe)).first->second;
    }

private:
    [[nodiscard]] Kernels build(const char* action, const Recipe& recipe) const;
    [[nodiscard]] Program compile(const char* action, const Recipe& recipe, const Shape& shape) const;

    Context context_;
    Device device_;
    const ProgramCache* cache_;
    Limits limits_;
    std::unordered_map<std::string, Kernels> built_;
    std::string key_;
};

CLEF_COLD Program Programs::compile(const char* action, const Recipe& recipe, const Shape& shape) const {
    const std::string source = source_of(recipe, shape, limits_);
    // The kernels are shaped for one device, which another of the context may be unable to build.
    const bool is_alone = context_.num_devices() == 1;
    const char* options = "-w";
    for_each_type(recipe, [&](const ElementType& type) {
        if (type.declaration.name && has_quirk(Quirk::trips_on_inlined_structs, device_.raw())) {
            options = "-w -cl-opt-disable -DHELPER=static";
        }
    });
    const Result<Program, BuildError> program =
        cache_ && is_alone
            ? cache_->try_build(Trusted{}, context_, source, options)
            : Program::from_source(context_, source).try_build(options, is_alone ? List<Device>{} : device_);
    if (!program) {
        refuse_build(action, recipe, program.error());
    }
    return *program;
}

CLEF_COLD Kernels Programs::build(const char* action, const Recipe& recipe) const {
    bool has_structs = recipe.file == &kernel_files::sum_of_extremes || recipe.file == &kernel_files::sum_of_runs;
    for_each_type(recipe, [&](const ElementType& type) {
        has_structs = has_structs || type.declaration.name != nullptr;
        if (!limits_.has_doubles && needs_doubles(type)) {
            fail(action, ErrorCode::invalid_operation, "the device ", device_.name(),
                 " has no doubles (cl_khr_fp64), which ", users_name_of(type), " needs");
        }
    });
    Limits limits = limits_;
    limits.has_single_items = has_structs && has_quirk(Quirk::misplaces_padded_elements, device_.raw());
    // A kernel may allow smaller groups than its device does, which only its build tells.
    for (;;) {
        const Shape shape = shape_for(recipe.needs, limits, limits.path);
        if (local_bytes_of(recipe.needs, shape) > limits.local_bytes) {
            fail(action, ErrorCode::out_of_resources, "elements of ", recipe.needs.element_size,
                 " bytes are too large for the device's local memory of ", limits.local_bytes);
        }
        Program program = compile(action, recipe, shape);
        std::size_t allowed = shape.group_size;
        for (const Kernel& kernel : program.kernels()) {
            allowed = (std::min)(allowed, kernel.work_group_info(device_).work_group_size());
        }
        if (allowed == shape.group_size || allowed == 0) {
            return {recipe.algorithm, shape, std::move(program)};
        }
        limits.group_size = allowed;
    }
}

} // namespace clef::detail::algorithms
