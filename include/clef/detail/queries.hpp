// get, try_get and get_raw, for anything that can be asked.
#pragma once

#include <clef/detail/access.hpp>
#include <clef/detail/answers.hpp>
#include <clef/detail/hot_entry.hpp>
#include <clef/detail/query_table.hpp>

#include <type_traits>

namespace clef::detail {

/// Names the call as "clGetDeviceInfo(CL_DEVICE_NAME)".
template <class = void>
CLEF_COLD Error query_error(const char* command, const char* name, Fault fault) {
    if (fault.status == static_cast<cl_int>(ErrorCode::profiling_info_not_available)) {
        fault.cause = "wait for the event first, and make its queue with CommandQueueProperties::profiling_enable";
    }
    Scratch scratch;
    const char* const misshapen =
        scratch.format("the driver answered with %zu bytes for a type of %zu", fault.size, fault.unit);
    return make_error(scratch.format("%s(%s)", command, name), code_of(fault.status),
                      fault.unit == 0 ? fault.cause : misshapen);
}

template <class Info>
CLEF_COLD Error query_error(Info id, Fault fault) {
    Scratch scratch;
    return query_error(Family<Info>::Command::name, name_of_value(scratch, value_names<Info>, to_c(id)), fault);
}

/// It takes the fault in parts, which lets the caller keep them in registers.
template <class Info>
[[noreturn]] CLEF_COLD void refuse_answer(Info id, cl_int status, const char* cause, std::size_t size,
                                          std::size_t unit) {
    CLEF_THROW(query_error(id, {status, cause, size, unit}));
}

/// One query, put to one source: a view, which has an `ask`, or an object, whose handle is enough.
template <class Source, class Info>
struct Question {
    using Command = typename Family<Info>::Command;

    const Source& source;
    Info id;
    Info sizes_id{};
    std::size_t input_size = 0;
    const void* input = nullptr;

    cl_int operator()(std::size_t size, void* value, std::size_t* size_ret) const noexcept {
        if constexpr (Family<Info>::takes_input) {
            return Access::ask(source, id, input_size, input, size, value, size_ret);
        } else if constexpr (requires { Access::ask(source, id, size, value, size_ret); }) {
            return Access::ask(source, id, size, value, size_ret);
        } else {
            return hot_entry<Command>()(source.raw(), to_c(id), size, value, size_ret);
        }
    }

    [[nodiscard]] Question sizes() const noexcept { return {source, sizes_id}; }

    template <class Input>
    [[nodiscard]] Question with(const Input& given) const noexcept {
        if constexpr (requires { given.data(); }) {
            return {source, id, sizes_id, given.size() * sizeof *given.data(), given.data()};
        } else {
            return {source, id, sizes_id, sizeof given, &given};
        }
    }

    template <class T>
    [[nodiscard]] T answer() const {
        Fault fault;
        T value = Reader<T>::read(*this, fault);
        if (fault) [[unlikely]] {
            refuse_answer(id, fault.status, fault.cause, fault.size, fault.unit);
        }
        return value;
    }

    /// As cheap as in C, since it doesn't ask for the answer's size. A short answer is extended by the zeros that are
    /// there, and the driver must refuse a long one.
    template <PlainNumber T>
    [[nodiscard]] T number() const {
        typename Reader<T>::Number value = 0;
        if (const cl_int status = (*this)(sizeof value, &value, nullptr); status != 0) [[unlikely]] {
            refuse_answer(id, status, "", 0, 0);
        }
        return static_cast<T>(value);
    }

    template <class T>
    Result<T> try_answer() const {
        Fault fault;
        T value = Reader<T>::read(*this, fault);
        if (fault) [[unlikely]] {
            return query_error(id, fault);
        }
        return value;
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
        if constexpr (PlainNumber<AnswerOf<Id>>) {
            return question<Id>().template number<AnswerOf<Id>>();
        } else {
            return question<Id>().template answer<AnswerOf<Id>>();
        }
    }

    template <auto Id>
        requires(OneOf<decltype(Id), Info, More...> && std::is_void_v<InputOf<Id>>)
    Result<AnswerOf<Id>> try_get() const {
        return question<Id>().template try_answer<AnswerOf<Id>>();
    }

    template <auto Id>
        requires OneOf<decltype(Id), Info, More...>
    [[nodiscard]] AnswerOf<Id> get(InputOf<Id> input) const {
        return question<Id>().with(input).template answer<AnswerOf<Id>>();
    }

    template <auto Id>
        requires OneOf<decltype(Id), Info, More...>
    Result<AnswerOf<Id>> try_get(InputOf<Id> input) const {
        return question<Id>().with(input).template try_answer<AnswerOf<Id>>();
    }

    /// Reads a query that the registry doesn't have, as any type that a getter could return.
    template <class T>
    [[nodiscard]] T get_raw(cl_uint id) const {
        return Question<Self, Info>{self(), static_cast<Info>(id)}.template answer<T>();
    }

    template <class T>
    Result<T> try_get_raw(cl_uint id) const {
        return Question<Self, Info>{self(), static_cast<Info>(id)}.template try_answer<T>();
    }

private:
    const Self& self() const noexcept { return static_cast<const Self&>(*this); }

    template <auto Id>
    Question<Self, decltype(Id)> question() const noexcept {
        return {self(), Id, sizes_query<Id>};
    }
};

} // namespace clef::detail
