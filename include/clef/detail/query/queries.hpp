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

/// A question for a source that makes the call itself, in its private `ask`: a view, or an extension's object.
template <class Source, class Info>
struct SourceQuestion {
    static constexpr const char* name = Family<Info>::Command::name;
    cl_uint id;
    const Source* source;
    Input input;

    void operator()(Attempt& attempt, std::size_t size, void* value, std::size_t* size_ret) const noexcept {
        if constexpr (Family<Info>::takes_input) {
            Access::ask(*source, attempt, static_cast<Info>(id), input.size, input.bytes, size, value, size_ret);
        } else {
            Access::ask(*source, attempt, static_cast<Info>(id), size, value, size_ret);
        }
    }
};

/// The question that puts a query to an object or a view.
template <class Source, class Info>
auto question_for(const Source& source, Info id, [[maybe_unused]] Input input = {}) noexcept {
    if constexpr (requires { typename Source::Raw; }) {
        return Question<typename Family<Info>::Command, typename Source::Raw>{to_c(id), source.raw()};
    } else {
        return SourceQuestion<Source, Info>{to_c(id), &source, input};
    }
}

/// Names the query in a failed getter's message: "clGetDeviceInfo(CL_DEVICE_NAME) failed with ...".
CLEF_COLD inline void name_query(Attempt& attempt, const char* command, const char* query) noexcept {
    if (std::strcmp(attempt.action(), command) == 0) {
        attempt.qualify_action(query);
    }
    if (attempt.code() == ErrorCode::profiling_info_not_available) {
        attempt.explain("wait for the event first, and make its queue with CommandQueueProperties::profiling_enable");
    }
}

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
        const auto question = question_for(static_cast<const Self&>(*this), id, input);
        T value = [&] {
            if constexpr (to_c(SizesId) != 0) {
                return read_blocks<T>(attempt, question, to_c(SizesId));
            } else {
                return Reader<T>::read(attempt, question);
            }
        }();
        if (attempt.failed()) [[unlikely]] {
            name_query(attempt, question.name, name_of_value(attempt, value_names<Asked>, to_c(id)));
        }
        return value;
    }
};

} // namespace clef::detail
