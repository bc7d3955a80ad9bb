#pragma once

#include <clef/detail/entry.hpp>
#include <clef/detail/query_table.hpp>

#include <type_traits>

namespace clef::detail {

/// The C handle inside an answer of type Object, optional<Object> or vector<Object>.
template <class Answer>
struct HandleIn : RawOf<Answer> {
    static constexpr bool is_list = false;
};
template <class Object>
struct HandleIn<std::optional<Object>> : HandleIn<Object> {};
template <class Object>
struct HandleIn<std::vector<Object>> : RawOf<Object> {
    static constexpr bool is_list = true;
};

template <class T>
struct Items {
    T* items;
    std::size_t count;
};

/// The queries that Clef makes for itself, of C handles. It compiles to a few shared functions, where a getter compiles
/// to code of its own. After the first failure every answer is empty, so a chain of queries needs only one check.
class Inquiry : public Scratch {
public:
    /// A string is a `const char*`, an object its C handle, and a vector of objects is Items of handles.
    /// `second` is the device or index that some queries need.
    template <auto Id, class Raw, class Second = std::nullptr_t>
    CLEF_INLINE auto get(Raw raw, Second second = {}) {
        using Answer = AnswerOf<Id>;
        const Question question{ask_driver<typename Family<decltype(Id)>::Command, Raw, Second>, to_c(Id), raw, &second};
        if constexpr (std::is_same_v<Answer, std::string>) {
            return read_text(question);
        } else if constexpr (!requires { typename HandleIn<Answer>::Type; }) {
            std::conditional_t<std::is_same_v<Answer, bool>, cl_uint, Answer> value{};
            ask(question, sizeof value, &value, nullptr);
            return static_cast<Answer>(value);
        } else if constexpr (HandleIn<Answer>::is_list) {
            std::size_t size = 0;
            void* const items = read_bytes(question, size);
            return Items<typename HandleIn<Answer>::Type>{static_cast<typename HandleIn<Answer>::Type*>(items),
                                                          size / sizeof(void*)};
        } else {
            typename HandleIn<Answer>::Type handle = nullptr;
            ask(question, sizeof(void*), &handle, nullptr);
            return handle;
        }
    }

    [[nodiscard]] CLEF_INLINE bool failed() const noexcept { return status_ != 0; }
    [[nodiscard]] CLEF_INLINE ErrorCode code() const noexcept { return code_of(status_); }
    [[nodiscard]] CLEF_INLINE const char* failed_call() const noexcept { return call_; }
    CLEF_INLINE void throw_if_failed() const { check(call_, status_); }
    CLEF_INLINE void forget_failure() noexcept { status_ = 0; }

    /// Makes another call a part of the chain.
    CLEF_INLINE void record(const char* call, cl_int status) noexcept {
        call_ = call;
        status_ = status;
    }

private:
    struct Question {
        void (*ask)(Inquiry&, const Question&, std::size_t, void*, std::size_t*) noexcept;
        cl_uint id;
        void* raw;
        const void* second;
    };

    template <class Command, class Raw, class Second>
    CLEF_COLD static void ask_driver(Inquiry& inquiry, const Question& question, std::size_t size, void* value,
                                     std::size_t* size_ret) noexcept {
        const auto function = find_entry<Command>();
        const auto raw = static_cast<Raw>(question.raw);
        inquiry.call_ = Command::name;
        if (!function) {
            inquiry.status_ = missing_entry_point;
        } else if constexpr (std::is_null_pointer_v<Second>) {
            inquiry.status_ = function(raw, question.id, size, value, size_ret);
        } else {
            inquiry.status_ = function(raw, *static_cast<const Second*>(question.second), question.id, size, value, size_ret);
        }
    }

    CLEF_COLD void ask(const Question& question, std::size_t size, void* value, std::size_t* size_ret) noexcept {
        if (status_ == 0) {
            question.ask(*this, question, size, value, size_ret);
        }
        if (status_ != 0 && value) {
            std::memset(value, 0, size);
        }
    }

    CLEF_COLD char* read_bytes(const Question& question, std::size_t& size) {
        ask(question, 0, nullptr, &size);
        size = status_ == 0 && size <= largest_answer ? size : 0;
        char* const bytes = allocate(size);
        if (size > 0) {
            ask(question, size, bytes, nullptr);
        }
        size = status_ == 0 ? size : 0;
        return bytes;
    }

    /// A terminator inside the text becomes a line break, so that nothing behind it is lost.
    CLEF_COLD const char* read_text(const Question& question) {
        std::size_t size = 0;
        char* const text = read_bytes(question, size);
        for (std::size_t i = size; i > 1; --i) {
            if (text[i - 1] != '\0' && text[i - 2] == '\0') {
                text[i - 2] = '\n';
            }
        }
        return text;
    }

    const char* call_ = "";
    cl_int status_ = 0;
};

} // namespace clef::detail
