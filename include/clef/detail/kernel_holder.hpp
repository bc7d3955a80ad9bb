#pragma once

#include <clef/detail/capabilities.hpp>
#include <clef/detail/handle.hpp>
#include <clef/detail/signature.hpp>

#include <string>
#include <utility>

namespace clef::detail {

/// One address for each list of C++ argument types. A null name ends the list.
template <class... Arguments>
inline constexpr ArgumentType argument_types[] = {Argument<Arguments>::type..., {{}, {}, nullptr}};

/// Owns a kernel and what Clef has learnt about it, behind a single pointer.
class KernelHolder {
public:
    using Raw = cl_kernel;
    static constexpr bool is_bare_handle = false;

    KernelHolder(KernelHolder&& other) noexcept : state_(other.state_) { other.state_ = &moved_from; }
    KernelHolder& operator=(KernelHolder&& other) noexcept {
        KernelHolder taken{std::move(other)};
        std::swap(state_, taken.state_);
        return *this;
    }
    ~KernelHolder() {
        if (state_->raw) {
            destroy(state_);
        }
    }

    static KernelHolder adopt(cl_kernel raw) {
        auto guard = Handle<cl_kernel>::adopt(raw);
        KernelHolder holder{new State{raw, nullptr, nullptr, 0}};
        guard.release();
        return holder;
    }

    static Result<KernelHolder> try_retain(cl_kernel raw) {
        if (const Result<void> retained = api::retain_kernel(raw); !retained) {
            return Failure{retained.error()};
        }
        return adopt(raw);
    }

    [[nodiscard]] cl_kernel get() const noexcept { return state_->raw; }

    /// Throws unless the types suit the parameters. Repeating the last list of types costs one comparison.
    template <class... Arguments>
    void check() const {
        if (state_->checked != argument_types<Arguments...>) [[unlikely]] {
            check_list(argument_types<Arguments...>, sizeof...(Arguments));
        }
    }

    /// Sets every argument, unchecked.
    template <class... Arguments>
    void set_all(const Arguments&... arguments) const {
        [[maybe_unused]] cl_kernel kernel = get();
        [[maybe_unused]] cl_uint index = 0;
        (set(kernel, index++, arguments), ...);
    }

    template <class T>
    void check_and_set(cl_uint index, const T& argument) const {
        check_one(index, Argument<T>::type);
        set(get(), index, argument);
        state_->checked = argument_types<>;
    }

    [[nodiscard]] std::string name() const { return peek<KernelInfo::function_name>(get()).value_or("?"); }

private:
    struct State {
        cl_kernel raw;
        /// The list that passed last. An empty list also passes after set_arg, since the arguments are then in place.
        const ArgumentType* checked;
        /// Null until the first check.
        ArgumentType* parameters;
        cl_uint parameter_count;
    };

    /// Spares every use a test for null. It is never written, since describe() refuses it first.
    static inline State moved_from{};

    explicit KernelHolder(State* state) noexcept : state_(state) {}

    static void destroy(State* state) noexcept {
        entry<c::ReleaseKernel>()(state->raw);
        delete[] state->parameters;
        delete state;
    }

    template <class T>
    void set(cl_kernel kernel, cl_uint index, const T& argument) const {
        if (const Result<void> status = Argument<T>::set(kernel, index, argument); !status) [[unlikely]] {
            refuse(status.error(), index, Argument<T>::type);
        }
    }

    void describe() const {
        if (state_->parameters) {
            return;
        }
        if (!get()) {
            raise(refusal(checking, ErrorCode::invalid_kernel, "the kernel was moved from"));
        }
        const cl_uint count = peek<KernelInfo::num_args>(get()).value();
        Array<ArgumentType> parameters(std::size_t{count} + 1);
        if (offers<api::get_kernel_arg_info>(get()).value()) {
            for (cl_uint i = 0; i < count; ++i) {
                parameters[i] = describe_parameter(get(), i);
            }
        }
        state_->parameters = parameters.release();
        state_->parameter_count = count;
    }

    /// "float* x", or nothing if the driver doesn't say.
    [[nodiscard]] std::string spell_parameter(cl_uint index) const {
        if (!state_->parameters || state_->parameters[index].kind == ArgumentType::Kind::unknown) {
            return {};
        }
        const bool is_local = state_->parameters[index].kind == ArgumentType::Kind::local;
        return format("%s%s %s", is_local ? "local " : "", peek<KernelArgInfo::type_name>(get(), index).value_or("").c_str(),
                      peek<KernelArgInfo::name>(get(), index).value_or("").c_str());
    }

    [[noreturn]] CLEF_COLD void refuse(const Error& error, cl_uint index, const ArgumentType& given) const {
        const std::string parameter = spell_parameter(index);
        raise(explained(error, "parameter %u of kernel '%s'%s%s%s can't take %s", index, name().c_str(),
                        parameter.empty() ? "" : " (", parameter.c_str(), parameter.empty() ? "" : ")",
                        spell(given).c_str()));
    }

    [[noreturn]] CLEF_COLD void refuse_count(std::size_t given) const {
        std::string parameters;
        for (cl_uint i = 0; i < state_->parameter_count; ++i) {
            const std::string parameter = spell_parameter(i);
            append(parameters, "%s%s", i > 0 ? ", " : "", parameter.empty() ? "?" : parameter.c_str());
        }
        raise(refusal(checking, ErrorCode::invalid_kernel_args, "kernel '%s' takes %u arguments (%s), not %zu",
                      name().c_str(), state_->parameter_count, parameters.c_str(), given));
    }

    void check_one(cl_uint index, const ArgumentType& given) const {
        describe();
        if (index >= state_->parameter_count) {
            raise(refusal(checking, ErrorCode::invalid_arg_index, "kernel '%s' has %u parameters, so none of index %u",
                          name().c_str(), state_->parameter_count, index));
        }
        if (!accepts(state_->parameters[index], given)) {
            const ErrorCode code = ErrorCode::invalid_arg_value;
            refuse(Error{code, headline(checking, code).c_str()}, index, given);
        }
    }

    CLEF_COLD void check_list(const ArgumentType* given, std::size_t count) const {
        describe();
        // Arguments that Clef hasn't seen may have been set through the C handle; the driver knows.
        if (count == 0 && (!state_->checked || !state_->checked->name)) {
            state_->checked = given;
            return;
        }
        if (count != state_->parameter_count) {
            refuse_count(count);
        }
        for (cl_uint i = 0; i < count; ++i) {
            check_one(i, given[i]);
        }
        state_->checked = given;
    }

    static constexpr const char* checking = "checking a kernel's arguments";

    State* state_;
};

} // namespace clef::detail
