#pragma once

#include <clef/detail/entry.hpp>
#include <clef/detail/query_table.hpp>

#include <type_traits>

namespace clef::detail {

template <class T>
struct Items {
    T* items;
    std::size_t count;
};

/// A query as plain data. The derived types say how its answer is read.
struct Topic {
    const char* command;
    cl_uint id;
    cl_ushort slot;
    cl_ushort size;
};

struct TextTopic : Topic {};
struct NumberTopic : Topic {};
template <class Raw>
struct HandleTopic : Topic {};
template <class Raw>
struct HandlesTopic : Topic {};

template <class Answer>
struct TopicFor {
    static_assert(std::is_integral_v<Answer> || std::is_enum_v<Answer>, "an inquiry can't read this; use the getter");
    using Type = NumberTopic;
    static constexpr cl_ushort size = std::is_same_v<Answer, bool> ? sizeof(cl_uint) : sizeof(Answer);
};
template <>
struct TopicFor<std::string> {
    using Type = TextTopic;
    static constexpr cl_ushort size = 0;
};
template <class Object>
    requires requires { typename RawOf<Object>::Type; }
struct TopicFor<Object> {
    using Type = HandleTopic<typename RawOf<Object>::Type>;
    static constexpr cl_ushort size = sizeof(void*);
};
template <class Object>
struct TopicFor<std::optional<Object>> : TopicFor<Object> {};
template <class Object>
struct TopicFor<std::vector<Object>> {
    using Type = HandlesTopic<typename RawOf<Object>::Type>;
    static constexpr cl_ushort size = 0;
};

/// `inquiry.get(about<DeviceInfo::name>, device)`. Only its value is used, and as a static it needs no section of its
/// own.
template <auto Id, class Command = typename Family<decltype(Id)>::Command, class For = TopicFor<AnswerOf<Id>>>
static constexpr typename For::Type about{{Command::name, static_cast<cl_uint>(Id), Command::slot, For::size}};

/// The queries that Clef makes for itself, of C handles. They share a few plain functions, where each getter compiles
/// to code of its own. After the first failure every answer is empty, so a chain of queries needs only one check.
///
/// `device` and `index` are for the queries that need one beside the handle. Nothing is retained.
class Inquiry : public Scratch {
public:
    /// A terminator inside the text becomes a line break, so that nothing behind it is lost.
    CLEF_COLD char* get(TextTopic topic, void* raw, cl_device_id device = nullptr, cl_uint index = 0) {
        std::size_t size = 0;
        char* const text = read_bytes(topic, raw, device, index, size);
        for (; size > 1; --size) {
            if (text[size - 1] != '\0' && text[size - 2] == '\0') {
                text[size - 2] = '\n';
            }
        }
        return text;
    }

    /// Any integer, enum or set of flags, without its sign.
    CLEF_COLD cl_ulong get(NumberTopic topic, void* raw, cl_device_id device = nullptr, cl_uint index = 0) noexcept {
        cl_ulong wide = 0;
        cl_uint narrow = 0;
        ask(topic, raw, device, index, topic.size, topic.size == sizeof wide ? &wide : static_cast<void*>(&narrow),
            nullptr);
        return status_ == 0 ? wide | narrow : 0;
    }

    template <class Raw>
    CLEF_INLINE Raw get(HandleTopic<Raw> topic, void* raw) noexcept {
        return reinterpret_cast<Raw>(static_cast<std::uintptr_t>(get(NumberTopic{topic}, raw)));
    }

    template <class Raw>
    CLEF_COLD Items<Raw> get(HandlesTopic<Raw> topic, void* raw) {
        std::size_t size = 0;
        void* const items = read_bytes(topic, raw, nullptr, 0, size);
        return {static_cast<Raw*>(items), size / sizeof(void*)};
    }

    [[nodiscard]] CLEF_INLINE bool failed() const noexcept { return status_ != 0; }
    [[nodiscard]] CLEF_INLINE ErrorCode code() const noexcept { return static_cast<ErrorCode>(status_); }
    [[nodiscard]] CLEF_INLINE const char* failed_call() const noexcept { return call_; }
    CLEF_COLD void throw_if_failed() const { check(call_, status_); }
    CLEF_INLINE void forget_failure() noexcept { status_ = 0; }

    /// Makes another call a part of the chain.
    CLEF_COLD void record(const char* call, cl_int status) noexcept {
        call_ = call;
        status_ = status;
    }

private:
    // Every info command has one of these shapes, but for the type that its first pointer points to. Calling each
    // through its own type would compile a function for each; no calling convention tells the two apart.
    template <class... Second>
    using InfoCommand = cl_int(CL_API_CALL*)(void*, Second..., cl_uint, std::size_t, void*, std::size_t*);

    CLEF_COLD CLEF_UNCHECKED_CALLS void ask(const Topic& topic, void* raw, cl_device_id device, cl_uint index,
                                            std::size_t size, void* value, std::size_t* size_ret) noexcept {
        if (status_ != 0) {
            return;
        }
        call_ = topic.command;
        void* const function = find_address(&slots[topic.slot], topic.command);
        if (!function) {
            status_ = missing_entry_point;
        } else if (topic.slot == c::GetKernelArgInfo::slot) {
            status_ = reinterpret_cast<InfoCommand<cl_uint>>(function)(raw, index, topic.id, size, value, size_ret);
        } else if (topic.slot == c::GetProgramBuildInfo::slot || topic.slot == c::GetKernelWorkGroupInfo::slot) {
            status_ =
                reinterpret_cast<InfoCommand<cl_device_id>>(function)(raw, device, topic.id, size, value, size_ret);
        } else {
            status_ = reinterpret_cast<InfoCommand<>>(function)(raw, topic.id, size, value, size_ret);
        }
    }

    CLEF_COLD char* read_bytes(const Topic& topic, void* raw, cl_device_id device, cl_uint index, std::size_t& size) {
        ask(topic, raw, device, index, 0, nullptr, &size);
        size = status_ == 0 && size <= largest_answer ? size : 0;
        char* const bytes = allocate(size);
        if (size > 0) {
            ask(topic, raw, device, index, size, bytes, nullptr);
        }
        if (status_ != 0) {
            size = 0;
            *bytes = '\0';
        }
        return bytes;
    }

    const char* call_ = "";
    cl_int status_ = 0;
};

} // namespace clef::detail
