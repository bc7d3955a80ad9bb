// get, try_get and get_raw, for anything that can be asked.
#pragma once

#include <clef/detail/access.hpp>
#include <clef/detail/answers.hpp>
#include <clef/detail/entry.hpp>
#include <clef/detail/query_table.hpp>

#include <type_traits>

namespace clef::detail {

/// "clGetDeviceInfo(CL_DEVICE_NAME)"
inline std::string query_call(const char* command, const char* name, cl_uint id) {
    return name ? format("%s(%s)", command, name) : format("%s(0x%X)", command, id);
}

CLEF_COLD inline Error* new_query_error(const char* command, const char* name, cl_uint id, cl_int status) {
    return new_error(query_call(command, name, id).c_str(), status);
}

CLEF_COLD inline Failure unusable_answer(const char* command, const char* name, cl_uint id, const char* answer) {
    return refusal(query_call(command, name, id).c_str(), ErrorCode::invalid_value, "the driver answered with %s",
                   answer);
}

/// One query, put to one source.
template <class Source, class Info>
struct Question {
    const Source& source;
    Info id;
    const char* name;
    cl_uint sizes_id = 0;
    std::size_t input_size = 0;
    const void* input = nullptr;

    cl_int operator()(std::size_t size, void* value, std::size_t* size_ret) const noexcept {
        if constexpr (Family<Info>::takes_input) {
            return Access::ask(source, id, input_size, input, size, value, size_ret);
        } else {
            return Access::ask(source, id, size, value, size_ret);
        }
    }

    [[nodiscard]] Question sizes() const noexcept { return {source, static_cast<Info>(sizes_id), name}; }

    [[nodiscard]] Failure failed(cl_int status) const {
        return Failure{new_query_error(Family<Info>::Command::name, name, static_cast<cl_uint>(id), status)};
    }
    [[nodiscard]] Failure unusable(const char* answer) const {
        return unusable_answer(Family<Info>::Command::name, name, static_cast<cl_uint>(id), answer);
    }
    [[nodiscard]] Failure misshapen(std::size_t size, std::size_t unit) const {
        return unusable(format("%zu bytes for a type of %zu", size, unit).c_str());
    }
};

/// A C handle as a source of answers, with the device or index that some queries need beside it.
template <class Raw, class Second = std::nullptr_t>
struct RawSource {
    Raw raw;
    Second second{};

    template <class Info>
    cl_int ask(Info id, std::size_t size, void* value, std::size_t* size_ret) const noexcept {
        const auto function = entry<typename Family<Info>::Command>();
        if constexpr (std::is_null_pointer_v<Second>) {
            return function(raw, static_cast<cl_uint>(id), size, value, size_ret);
        } else {
            return function(raw, second, static_cast<cl_uint>(id), size, value, size_ret);
        }
    }
};

/// Asks C handles. Objects in the answer stay C handles, and nothing is retained.
template <auto Id, class... Subjects>
inline auto peek(Subjects... subjects) {
    const RawSource<Subjects...> source{subjects...};
    using Asked = Question<RawSource<Subjects...>, decltype(Id)>;
    using Answer = Reader<AnswerOf<Id>, Asked>;
    if constexpr (requires { typename Answer::Raw; }) {
        return Answer::peek(Asked{source, Id, query<Id>.name});
    } else {
        return Answer::read(Asked{source, Id, query<Id>.name});
    }
}

template <class T, class... Candidates>
concept OneOf = (std::is_same_v<T, Candidates> || ...);

/// Adds the queries of `Info`, and of any `More`, to `Base`. `Self` must have an `ask` for them.
template <class Base, class Self, class Info, class... More>
class WithQueries : public Base {
public:
    using Base::Base;

    template <auto Id>
        requires(OneOf<decltype(Id), Info, More...> && std::is_void_v<InputOf<Id>>)
    [[nodiscard]] AnswerOf<Id> get() const {
        return try_get<Id>().value();
    }

    template <auto Id>
        requires(OneOf<decltype(Id), Info, More...> && std::is_void_v<InputOf<Id>>)
    Result<AnswerOf<Id>> try_get() const {
        return answer<AnswerOf<Id>, decltype(Id)>({self(), Id, query<Id>.name, query<Id>.sizes});
    }

    template <auto Id>
        requires OneOf<decltype(Id), Info, More...>
    [[nodiscard]] AnswerOf<Id> get(InputOf<Id> input) const {
        return try_get<Id>(input).value();
    }

    template <auto Id>
        requires OneOf<decltype(Id), Info, More...>
    Result<AnswerOf<Id>> try_get(InputOf<Id> input) const {
        Question<Self, decltype(Id)> question{self(), Id, query<Id>.name, 0, sizeof input, &input};
        if constexpr (requires { input.data(); }) {
            question.input_size = input.size() * sizeof *input.data();
            question.input = input.data();
        }
        return answer<AnswerOf<Id>>(question);
    }

    /// Reads a query that the registry doesn't have, as any type that a getter could return.
    template <class T>
    [[nodiscard]] T get_raw(cl_uint id) const {
        return try_get_raw<T>(id).value();
    }

    template <class T>
    Result<T> try_get_raw(cl_uint id) const {
        return answer<T, Info>({self(), static_cast<Info>(id), nullptr});
    }

private:
    const Self& self() const noexcept { return static_cast<const Self&>(*this); }

    template <class T, class Asked>
    static Result<T> answer(const Question<Self, Asked>& question) {
        return Reader<T, Question<Self, Asked>>::read(question);
    }
};

template <class Self>
struct NoBase {};

template <class Self, class Info>
using Queries = WithQueries<NoBase<Self>, Self, Info>;

} // namespace clef::detail
