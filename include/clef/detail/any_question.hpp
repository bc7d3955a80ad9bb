// A query chosen at run time. It goes through the getters' own readers, so both accept the same answers.
#pragma once

#include <clef/detail/queries.hpp>
#include <clef/detail/values.hpp>

#include <array>

namespace clef::detail {

struct AnyQuestion;

/// How one type of answer is read.
struct Reading {
    reflect::Value (*read)(const AnyQuestion&, Fault&);
    /// 0 if the size varies.
    std::size_t size;
};

struct QueryRow {
    const char* command;
    cl_uint id;
    const char* c_name;
    const char* cpp_name;
    const char* c_type;
    /// Separated by spaces.
    const char* origins;
    /// 0.0.0 if no version of the core has it.
    Version since;
    Reading reading;
    bool takes_input = false;
    cl_uint sizes_id = 0;
};

/// The generated `rows` of one family of queries.
template <class Info, class Unused = void>
struct QueryList;

/// A Question that has forgotten its types, and that notes the size of the driver's last answer.
struct AnyQuestion {
    using Call = cl_int (*)(const AnyQuestion&, std::size_t size, void* value, std::size_t* size_ret);

    const QueryRow& row;
    cl_uint id;
    const void* source;
    Call call;
    List<std::size_t> input;
    std::optional<std::size_t>& answered;

    cl_int operator()(std::size_t size, void* value, std::size_t* size_ret) const noexcept {
        std::size_t own_size = size;
        size_ret = size_ret ? size_ret : &own_size;
        const cl_int status = call(*this, size, value, size_ret);
        answered = status == 0 ? std::optional{*size_ret} : std::nullopt;
        return status;
    }

    [[nodiscard]] AnyQuestion sizes() const noexcept { return {row, row.sizes_id, source, call, input, answered}; }

    [[nodiscard]] Error error(const Fault& fault) const { return query_error(row.command, row.c_name, fault); }
};

template <class Source, class Info>
cl_int call_source(const AnyQuestion& any, std::size_t size, void* value, std::size_t* size_ret) noexcept {
    const Question<Source, Info> question{*static_cast<const Source*>(any.source), static_cast<Info>(any.id)};
    return question.with(any.input)(size, value, size_ret);
}

template <class T>
reflect::Value read_value(const AnyQuestion& question, Fault& fault) {
    // All enums of one width are read as the same integer, which saves compiling a reader for each.
    return to_value(static_cast<T>(Reader<IntegerOf<T>>::read(question, fault)));
}

inline reflect::Value read_handle_value(const AnyQuestion& question, Fault& fault) {
    return to_value(read_handle<void*>(question, fault));
}

template <class T>
inline constexpr Reading reading{read_value<T>, is_property_list<T> ? 0 : sizeof(T)};
template <>
inline constexpr Reading reading<bool>{read_value<bool>, sizeof(cl_uint)};
template <>
inline constexpr Reading reading<std::string>{read_value<std::string>, 0};
template <class T>
inline constexpr Reading reading<std::vector<T>>{read_value<std::vector<T>>, 0};

// Objects are read as addresses, so nothing is retained.
template <CoreObject Object>
inline constexpr Reading reading<Object>{read_handle_value, sizeof(void*)};
template <CoreObject Object>
inline constexpr Reading reading<std::optional<Object>> = reading<Object>;
template <CoreObject Object>
inline constexpr Reading reading<std::vector<Object>> = reading<std::vector<void*>>;

/// Why the question can't be put to the driver, or null if it can.
inline const char* why_unfit(const AnyQuestion& question) noexcept {
    if (!question.call) {
        return "the query is for another kind of object";
    }
    if (question.row.takes_input) {
        return question.input.empty() ? "the query needs an input" : nullptr;
    }
    return question.input.empty() ? nullptr : "the query takes no input";
}

inline reflect::Answer answer(const AnyQuestion& question) {
    Fault fault;
    if (const char* const cause = why_unfit(question)) {
        fault.refuse(cause);
        return {question.error(fault)};
    }
    const Reading& how = question.row.reading;
    reflect::Value value = how.read(question, fault);
    if (how.size != 0) {
        // A driver refuses too small a buffer with the same code as a query that it doesn't know.
        const bool was_refused = !question.answered && code_of(fault.status) == ErrorCode::invalid_value;
        std::size_t needed = 0;
        if (was_refused && question.call(question, 0, nullptr, &needed) == 0 && needed > how.size) {
            question.answered = needed;
        }
        if (question.answered > how.size) {
            fault.misshapen(*question.answered, how.size);
        }
    }
    return {fault ? question.error(fault) : Result<reflect::Value>{std::move(value)}, question.answered};
}

} // namespace clef::detail
