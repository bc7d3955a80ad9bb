// get, try_get and get_raw, for every object and view. The generated getters are one line each on top of them.
#pragma once

#include <clef/detail/query/readers.hpp>
#include <clef/detail/types/access.hpp>

#include <type_traits>

namespace clef::detail {

/// The bytes that some queries about sub-groups take as their input.
struct Input {
    std::size_t size = 0;
    const void* bytes = nullptr;
};

/// A number or a contiguous range as a query's input.
template <class Given>
Input input_of(const Given& given) noexcept {
    if constexpr (requires { given.data(); }) {
        return {given.size() * sizeof *given.data(), given.data()};
    } else {
        return {sizeof given, &given};
    }
}

/// Puts a question to a source that makes the call itself, in its private `ask`: a view, or an extension's object.
template <class Source, class Info>
void put_to_source(Attempt& attempt, const Question& question, std::size_t size, void* value,
                   std::size_t* size_ret) noexcept {
    const Source& source = *static_cast<const Source*>(question.source);
    const auto id = static_cast<Info>(question.id);
    if constexpr (Family<Info>::takes_input) {
        const Input& input = *reinterpret_cast<const Input*>(question.part);
        Access::ask(source, attempt, id, input.size, input.bytes, size, value, size_ret);
        if constexpr (std::is_same_v<Info, KernelSubGroupInfo>) {
            // This answer has as many dimensions as there is room for, so with no room a driver may give no size.
            if (id == Info::local_size_for_sub_group_count && !value && *size_ret == 0) {
                *size_ret = 3 * sizeof(std::size_t);
            }
        }
    } else {
        Access::ask(source, attempt, id, size, value, size_ret);
    }
}

/// The question that puts a query to an object or a view. It borrows both that source and the input.
template <class Source, class Info>
Question question_for(const Source& source, Info id, [[maybe_unused]] const Input& input) noexcept {
    using Command = typename Family<Info>::Command;
    if constexpr (requires { typename Source::Raw; }) {
        return question_about(info_function<Command, typename Source::Raw>, to_c(id), Access::handle(source));
    } else {
        return {Command::name, put_to_source<Source, Info>, to_c(id), &source,
                reinterpret_cast<std::uintptr_t>(&input)};
    }
}

/// Gives the usual cause, if the attempt failed for lack of profiling times.
void explain_profiling(Attempt& attempt) noexcept;

/// Names the query in a failed getter's message: "clGetDeviceInfo(CL_DEVICE_NAME) failed with ...".
void name_query(Attempt& attempt, const char* command, std::string_view query) noexcept;
void name_query(Attempt& attempt, const Question& question, List<ValueName> names);

/// One of the listed types.
template <class T, class... Candidates>
concept OneOf = (std::is_same_v<T, Candidates> || ...);

/// Names the families of queries that the class `Self` answers, for <clef/reflect.hpp>.
template <class Self, class... Infos>
struct Families;

/// The base of a view, which has no other.
struct NoBase {};

/// Adds to `Base` the queries of `Info`, and of any `More`, for the class `Self`.
template <class Self, class Base, class Info, class... More>
class Queries : public Base {
public:
    using Base::Base;

    /// Answers a query by its enumerator: `device.get<DeviceInfo::name>()`. Throws Error if the driver refuses it.
    template <auto Id>
        requires(OneOf<decltype(Id), Info, More...> && std::is_void_v<InputOf<Id>>)
    [[nodiscard]] AnswerOf<Id> get() const {
        Attempt attempt;
        return attempt.value(answer<AnswerOf<Id>, sizes_query<Id>>(attempt, Id));
    }

    /// Answers a query that takes an input, as some about sub-groups do.
    template <auto Id>
        requires OneOf<decltype(Id), Info, More...>
    [[nodiscard]] AnswerOf<Id> get(InputOf<Id> input) const {
        Attempt attempt;
        return attempt.value(answer<AnswerOf<Id>>(attempt, Id, input_of(input)));
    }

    /// Answers a query as get() does, and returns a failure in place of throwing it.
    template <auto Id>
        requires(OneOf<decltype(Id), Info, More...> && std::is_void_v<InputOf<Id>>)
    Result<AnswerOf<Id>> try_get() const {
        Attempt attempt;
        return attempt.result(answer<AnswerOf<Id>, sizes_query<Id>>(attempt, Id));
    }
    template <auto Id>
        requires OneOf<decltype(Id), Info, More...>
    Result<AnswerOf<Id>> try_get(InputOf<Id> input) const {
        Attempt attempt;
        return attempt.result(answer<AnswerOf<Id>>(attempt, Id, input_of(input)));
    }

    /// Answers a query that the registry doesn't have, as any type that a getter could return. Throws if it fails.
    template <class T>
    [[nodiscard]] T get_raw(cl_uint id) const {
        Attempt attempt;
        return attempt.value(answer<T>(attempt, static_cast<Info>(id)));
    }

    /// Answers a query as get_raw() does, and returns a failure in place of throwing it.
    template <class T>
    Result<T> try_get_raw(cl_uint id) const {
        Attempt attempt;
        return attempt.result(answer<T>(attempt, static_cast<Info>(id)));
    }

private:
    friend Access;
    using OwnFamilies = Families<Self, Info, More...>;

    template <class T, auto SizesId = Info{}, class Asked>
    T answer(Attempt& attempt, Asked id, Input input = {}) const {
        if constexpr (std::is_same_v<Info, PlatformInfo>) {
            non_empty(attempt, this->raw());
        }
        const Question question = question_for(static_cast<const Self&>(*this), id, input);
        T value = [&] {
            if constexpr (to_c(SizesId) != 0) {
                return read_blocks<T>(attempt, question, to_c(SizesId));
            } else {
                return Reader<T>::read(attempt, question);
            }
        }();
        if (attempt.failed()) [[unlikely]] {
            name_query(attempt, question, value_names(id));
        }
        if constexpr (std::is_same_v<Info, EventInfo> && std::is_same_v<T, CommandExecutionStatus>) {
            // A loop that polls for the end would otherwise never see it.
            if (value == CommandExecutionStatus::queued) {
                Access::flush(static_cast<const Self&>(*this));
            } else if (value == CommandExecutionStatus::complete && !attempt.failed()) {
                tell_sanitizer(&SanitizerHooks::add_seen_end, this->raw());
            }
        }
        return value;
    }
};

} // namespace clef::detail

#if CLEF_DEFINE_BODIES
#include <clef/impl/query/queries.hpp>
#endif
