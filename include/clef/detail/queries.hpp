// get, try_get and get_raw, for anything that can be asked.
#pragma once

#include <clef/detail/access.hpp>
#include <clef/detail/answers.hpp>
#include <clef/detail/entry.hpp>
#include <clef/detail/query_table.hpp>

#include <type_traits>

namespace clef::detail {

/// Names the call as "clGetDeviceInfo(CL_DEVICE_NAME)".
CLEF_COLD inline Error query_error(const char* command, const char* name, cl_uint id, ErrorCode code,
                                   const char* cause) {
    Scratch scratch;
    return make_error(scratch.format("%s(%s)", command, name ? name : scratch.format("0x%X", id)), code, cause);
}

/// One query, put to one source: a view, which has an `ask`, or an object, whose handle is enough.
template <class Source, class Info>
struct Question {
    using Command = typename Family<Info>::Command;

    const Source& source;
    Info id;
    const char* name;
    cl_uint sizes_id = 0;
    std::size_t input_size = 0;
    const void* input = nullptr;

    cl_int operator()(std::size_t size, void* value, std::size_t* size_ret) const noexcept {
        if constexpr (Family<Info>::takes_input) {
            return Access::ask(source, id, input_size, input, size, value, size_ret);
        } else if constexpr (requires { Access::ask(source, id, size, value, size_ret); }) {
            return Access::ask(source, id, size, value, size_ret);
        } else {
            const auto function = find_entry<Command>();
            return function ? function(source.raw(), to_c(id), size, value, size_ret) : missing_entry_point;
        }
    }

    [[nodiscard]] Question sizes() const noexcept { return {source, static_cast<Info>(sizes_id), name}; }

    [[nodiscard]] Error failed(cl_int status) const {
        return query_error(Command::name, name, to_c(id), code_of(status), "");
    }
    [[nodiscard]] Error unusable(const char* cause) const {
        return query_error(Command::name, name, to_c(id), ErrorCode::invalid_value, cause);
    }
    [[nodiscard]] Error misshapen(std::size_t size, std::size_t unit) const {
        return unusable(Scratch{}.format("the driver answered with %zu bytes for a type of %zu", size, unit));
    }
};

template <class T, class... Candidates>
concept OneOf = (std::is_same_v<T, Candidates> || ...);

/// Gives `Self` the queries of `Info`, and of any `More`.
template <class Self, class Info, class... More>
class Queries {
public:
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

} // namespace clef::detail
