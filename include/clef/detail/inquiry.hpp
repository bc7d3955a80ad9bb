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

// A topic is a query as one number, which takes no data to name: its ID in the low half, then its command's slot, then
// the size of its answer. The topic's type says how that answer is read.
enum class TextTopic : cl_ulong {};
enum class NumberTopic : cl_ulong {};
enum class DevicesTopic : cl_ulong {};
template <class Raw>
struct HandleTopic {
    cl_ulong number;
};

template <class Answer>
struct TopicFor {
    static_assert(std::is_integral_v<Answer> || std::is_enum_v<Answer>, "an inquiry can't read this; use the getter");
    using Type = NumberTopic;
    static constexpr cl_ulong size = std::is_same_v<Answer, bool> ? sizeof(cl_uint) : sizeof(Answer);
};
template <>
struct TopicFor<std::string> {
    using Type = TextTopic;
    static constexpr cl_ulong size = 0;
};
template <>
struct TopicFor<std::vector<Device>> {
    using Type = DevicesTopic;
    static constexpr cl_ulong size = 0;
};
template <class Object>
    requires requires { typename RawOf<Object>::Type; }
struct TopicFor<Object> {
    using Type = HandleTopic<typename RawOf<Object>::Type>;
    static constexpr cl_ulong size = sizeof(void*);
};
template <class Object>
struct TopicFor<std::optional<Object>> : TopicFor<Object> {};

/// `inquiry.get(about<DeviceInfo::name>, device)`
template <auto Id>
inline constexpr typename TopicFor<AnswerOf<Id>>::Type about{static_cast<cl_uint>(Id) |
                                                             cl_ulong{Family<decltype(Id)>::Command::slot} << 32 |
                                                             TopicFor<AnswerOf<Id>>::size << 48};

/// The queries that Clef makes for itself, of C handles. They share a few plain functions, where each getter compiles
/// to code of its own. After the first failure every answer is empty, so a chain of queries needs only one check.
///
/// `device` and `index` are for the queries that need one beside the handle. Nothing is retained.
class Inquiry : public Scratch {
public:
    /// A terminator inside the text becomes a line break, so that nothing behind it is lost.
    CLEF_COLD char* get(TextTopic topic, void* raw, cl_device_id device = nullptr, cl_uint index = 0) noexcept {
        std::size_t size = 0;
        char* const text = read_bytes(static_cast<cl_ulong>(topic), raw, device, index, size);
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
        const auto size = static_cast<std::size_t>(static_cast<cl_ulong>(topic) >> 48);
        ask(static_cast<cl_ulong>(topic), raw, device, index, size,
            size == sizeof wide ? &wide : static_cast<void*>(&narrow), nullptr);
        return status_ == 0 ? wide | narrow : 0;
    }

    template <class Raw>
    CLEF_INLINE Raw get(HandleTopic<Raw> topic, void* raw) noexcept {
        return reinterpret_cast<Raw>(static_cast<std::uintptr_t>(get(NumberTopic{topic.number}, raw)));
    }

    CLEF_COLD Items<cl_device_id> get(DevicesTopic topic, void* raw) noexcept {
        std::size_t size = 0;
        void* const items = read_bytes(static_cast<cl_ulong>(topic), raw, nullptr, 0, size);
        return {static_cast<cl_device_id*>(items), size / sizeof(void*)};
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

    CLEF_COLD CLEF_UNCHECKED_CALLS void ask(cl_ulong topic, void* raw, cl_device_id device, cl_uint index,
                                            std::size_t size, void* value, std::size_t* size_ret) noexcept {
        if (status_ != 0) {
            return;
        }
        const auto id = static_cast<cl_uint>(topic);
        const int slot = static_cast<cl_ushort>(topic >> 32);
        void* const function = find_address(slot);
        if (!function) {
            status_ = missing_entry_point;
        } else if (slot == c::GetKernelArgInfo::slot) {
            status_ = reinterpret_cast<InfoCommand<cl_uint>>(function)(raw, index, id, size, value, size_ret);
        } else if (slot == c::GetProgramBuildInfo::slot || slot == c::GetKernelWorkGroupInfo::slot) {
            status_ = reinterpret_cast<InfoCommand<cl_device_id>>(function)(raw, device, id, size, value, size_ret);
        } else {
            status_ = reinterpret_cast<InfoCommand<>>(function)(raw, id, size, value, size_ret);
        }
        if (status_ != 0) {
            call_ = slot_name(slot);
        }
    }

    CLEF_COLD char* read_bytes(cl_ulong topic, void* raw, cl_device_id device, cl_uint index,
                               std::size_t& size) noexcept {
        ask(topic, raw, device, index, 0, nullptr, &size);
        if (status_ == 0 && size > 0 && size <= largest_answer) {
            if (char* const bytes = try_allocate(size)) {
                ask(topic, raw, device, index, size, bytes, nullptr);
                if (status_ == 0) {
                    return bytes;
                }
            } else {
                record("operator new", static_cast<cl_int>(ErrorCode::out_of_host_memory));
            }
        }
        size = 0;
        return &nothing_;
    }

    const char* call_ = "";
    cl_int status_ = 0;
    char nothing_ = '\0';
};

} // namespace clef::detail
