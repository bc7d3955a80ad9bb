// The queue and the events that were given to async().
//
// Nearly every async() is used at once, in the statement that makes it, and then it only borrows them. One that is
// stored must outlive changes to the caller's variables, so it retains them when that statement ends.
#pragma once

#include <clef/detail/handles/handle.hpp>
#include <clef/list.hpp>

#include <cstring>
#include <type_traits>
#include <utility>

namespace clef::detail {

/// An Event or a Transfer.
template <class T>
concept Awaitable = std::is_class_v<std::remove_cvref_t<T>> && StandsFor<T, cl_event>;

/// An argument that the compiler supplies. It lasts until the end of the caller's statement, and then has a stored
/// async() retain what it borrowed.
struct StatementEnd {
    StatementEnd() noexcept = default;
    StatementEnd(const StatementEnd&) = delete;
    StatementEnd& operator=(const StatementEnd&) = delete;
    ~StatementEnd() {
        if (borrower) {
            end(borrower);
        }
    }

    /// It is null once the borrower is gone.
    const void* borrower = nullptr;
    void (*end)(const void* borrower) noexcept = nullptr;
};

/// An Event or a Transfer, as the first argument of async().
struct FirstWait : StatementEnd {
    template <Awaitable Given>
    FirstWait(const Given& given) noexcept : event(given.raw()) {}

    cl_event event;
};

/// Adds a reference to the queue and to each event. Those that the attempt fails for become null.
void retain_waits(Attempt& attempt, cl_command_queue& queue, cl_event* events, std::size_t count) noexcept;
void release_waits(cl_command_queue queue, List<cl_event> events) noexcept;

/// A queue and `Size` events, which are borrowed until the end of the statement, and owned after it.
template <std::size_t Size>
class ListedWaits {
public:
    /// With a null `statement`, it owns them from the start, and throws if the driver refuses that.
    template <class... Events>
    ListedWaits(StatementEnd* statement, cl_command_queue queue, Events... events)
        : statement_(statement), queue_(queue), events_{events...} {
        if (statement) {
            statement->borrower = this;
            statement->end = keep_after_statement;
        } else {
            own_or_throw();
        }
    }

    ListedWaits(const ListedWaits& other) : queue_(other.queue_) {
        std::memcpy(events_, other.events_, sizeof events_);
        own_or_throw();
    }

    ListedWaits& operator=(const ListedWaits& other) {
        if (this != &other) {
            ListedWaits copy{other};
            let_go();
            queue_ = std::exchange(copy.queue_, nullptr);
            for (std::size_t i = 0; i < Size; ++i) {
                events_[i] = std::exchange(copy.events_[i], nullptr);
            }
        }
        return *this;
    }

    ~ListedWaits() { let_go(); }

    [[nodiscard]] cl_command_queue queue() const noexcept { return queue_; }
    [[nodiscard]] List<cl_event> events() const noexcept { return {events_, Size}; }

private:
    /// This runs in a destructor. A handle that the driver won't retain becomes null, so the next command fails.
    static void keep_after_statement(const void* self) noexcept {
        Attempt ignored;
        static_cast<const ListedWaits*>(self)->own(ignored);
    }

    void own(Attempt& attempt) const noexcept {
        statement_ = nullptr;
        retain_waits(attempt, queue_, events_, Size);
    }

    void own_or_throw() {
        Attempt attempt;
        own(attempt);
        if (attempt.failed()) [[unlikely]] {
            release();
            attempt.raise();
        }
    }

    void let_go() noexcept {
        if (statement_) [[likely]] {
            statement_->borrower = nullptr;
            statement_ = nullptr;
        } else {
            release();
        }
    }

    void release() const noexcept { release_waits(queue_, events()); }

    // The statement may end after a const async() has been initialized.
    mutable StatementEnd* statement_ = nullptr;
    mutable cl_command_queue queue_;
    mutable cl_event events_[Size > 0 ? Size : 1]{};
};

/// A queue, and a range or an optional whose events are read anew for each command. `Holder` is a reference, unless the
/// range was a temporary.
template <class Holder>
class HeldWaits : ListedWaits<0> {
public:
    HeldWaits(StatementEnd* statement, cl_command_queue queue, Holder&& holder)
        : ListedWaits(statement, queue), holder_(std::forward<Holder>(holder)) {}

    using ListedWaits::queue;

    [[nodiscard]] List<cl_event> events() const noexcept {
        if constexpr (requires { holder_.has_value(); }) {
            return holder_ ? List<cl_event>(*holder_) : List<cl_event>();
        } else {
            return holder_;
        }
    }

private:
    Holder holder_;
};

} // namespace clef::detail

#if CLEF_DEFINE_BODIES
#include <clef/impl/commands/wait_list.hpp>
#endif
