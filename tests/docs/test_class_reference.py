"""tools/reference, on a few small headers that are built as Clef's are."""

import subprocess
import sys
from pathlib import Path

import pytest
from pages import ROOT

BASES = """\
#pragma once
#define CLEF_COLD [[gnu::noinline]]
namespace clef::detail {
struct Adopt {};

/// A size of any integer type.
struct Count {};

template <class Self>
class Object {
public:
    /// Takes over the reference.
    static Self adopt(void* raw);
};

template <class Base>
class DeviceInfoGetters : public Base {};

/// Each command throws.
template <class Self, bool Blocking>
class Commands {
public:
    /// Queues a kernel.
    template <class... Arguments>
    [[nodiscard]] CLEF_COLD int launch(detail::Count count, const Arguments&... arguments) const;

    /// Fills a Buffer<T> with `a * b`.
    void fill() const;

protected:
    void submit() const;
};

template <class Completion>
class Recorder : protected Commands<Recorder<Completion>, false> {
public:
    using Commands<Recorder, false>::fill;

    /// Orders the commands.
    Completion barrier() const { return Completion(); }
};

template <class Self, bool Blocking>
void Commands<Self, Blocking>::fill() const {}
}
"""

CLASSES = """\
#pragma once
#include <clef/detail/bases.hpp>
namespace clef {
/// Commands for one device.
class Queue : public detail::DeviceInfoGetters<detail::Object<Queue>>, public detail::Commands<Queue, true> {
public:
    explicit Queue(detail::Adopt tag);
    Queue(const Queue&) = default;
    Queue() = delete;
    ~Queue();

    /// Holds that many.
    explicit Queue(detail::Count count) : count_{count} {}

    /// Its sides.
    int width() const {
        const int side = 1;

        return side;
    }
    int height() const;

    /// The queue's own.
    int async() const;

private:
    detail::Count count_;
};

/// Commands that give events.
class Async : public detail::Commands<Async, false> {};

/// Recorded commands.
class Recording : public detail::Recorder<long> {
public:
    /// Starts empty.
    constexpr Recording() noexcept = default;

    /// Compares the sizes.
    friend bool operator==(const Recording&, const Recording&) = default;

private:
    int size_ = 0;
};

namespace detail {
inline Recording used;
}

/// Waits for all.
void finish();
}
"""


class Checkout:
    def __init__(self, root: Path) -> None:
        self.root = root
        (root / "include/clef/detail").mkdir(parents=True)
        self.write("detail/bases.hpp", BASES)
        self.write("queue.hpp", CLASSES)
        self.write("clef.hpp", "#pragma once\n#include <clef/queue.hpp>\n")

    def write(self, header: str, text: str) -> None:
        (self.root / "include/clef" / header).write_bytes(text.encode())

    def run(self, *arguments: str) -> subprocess.CompletedProcess:
        command = [sys.executable, ROOT / "tools/reference", "--root", self.root, *arguments]
        return subprocess.run(command, capture_output=True, text=True, check=False)

    def pages(self) -> dict[str, str]:
        return {page.name: page.read_text() for page in self.root.glob("docs/reference/*.md")}


@pytest.fixture
def checkout(tmp_path: Path) -> Checkout:
    made = Checkout(tmp_path)
    done = made.run()
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "")
    return made


def test_the_pages_show_what_is_public(checkout: Checkout) -> None:
    pages = checkout.pages()
    _, queue, asynchronous, recording, finish = pages["queue.md"].split("\n## ")
    assert "int launch(Count count, const Arguments&... arguments) const;\n```\n\nQueues a kernel." in queue
    assert "constexpr Recording() noexcept;\n```" in recording
    assert "friend bool operator==(const Recording&, const Recording&);\n```" in recording
    assert "explicit Queue(Count count);\n```" in queue
    assert "int width() const;\nint height() const;\n```\n\nIts sides." in queue
    assert r"Fills a Buffer\<T> with `a * b`." in queue
    assert "Commands for one device.\n\nEach command throws." in queue
    assert "queries.md#deviceinfo" in queue
    assert "shared.md#objects" in queue
    assert [word for word in ("Adopt", "submit", "count_", "detail::", "CLEF_", "~Queue") if word in queue] == []

    assert "the commands of [`Queue`](queue.md#queue)" in asynchronous
    assert "### `fill`\n\nAs in [`Queue`]" in recording
    assert "long barrier() const;" in recording
    assert "launch" not in asynchronous + recording
    assert "void finish();" in finish

    assert "static Self adopt(void* raw);" in pages["shared.md"]
    assert "| `Count` | A size of any integer type. |" in pages["shared.md"]
    # The member `async` has the plain anchor.
    assert "| [`Async`](queue.md#async-1) | `clef/queue.hpp` | Commands that give events. |" in pages["README.md"]


def test_a_traits_class_gives_way_to_its_members(checkout: Checkout) -> None:
    checkout.write(
        "sharing.hpp",
        """namespace clef {
        namespace detail {
        struct Nine { using Surface = float; };
        template <class Api> struct Sharing {
            /// Shares it.
            void share(typename Api::Surface* surface);
        };
        }
        /// Shares with version nine.
        class NineSharing : public detail::Sharing<detail::Nine> {};
        }""",
    )
    assert checkout.run().returncode == 0
    assert "void share(float* surface);" in checkout.pages()["sharing.md"]
    assert "`NineSharing`" in checkout.pages()["README.md"].split("## Opt-in headers")[1]


def test_a_base_that_is_a_template_argument_counts(checkout: Checkout) -> None:
    checkout.write(
        "buffer.hpp",
        """#include <clef/queue.hpp>
        namespace clef {
        namespace detail {
        template <class Self, class Base> class Queries : public Base {};
        }
        /// Any memory.
        class Memory {};
        /// An array.
        template <class T> class Buffer : public detail::DeviceInfoGetters<detail::Queries<Buffer<T>, Memory>> {};
        /// A replay.
        class Replay : public detail::Queries<Replay, detail::Recorder<short>> {};
        }""",
    )
    assert checkout.run().returncode == 0
    page = checkout.pages()["buffer.md"]
    assert "It derives from [`Memory`](buffer.md#memory)." in page
    assert "short barrier() const;" in page


def test_each_name_without_a_comment_is_listed(checkout: Checkout) -> None:
    checkout.write("queue.hpp", CLASSES.replace("    int height", "\n    int height").replace("/// Waits", "// Waits"))
    checkout.write("detail/bases.hpp", BASES.replace("/// Orders", "// Orders").replace("/// A size", "// A size"))
    done = checkout.run()
    assert done.returncode == 1
    assert done.stdout.splitlines() == [
        "include/clef/detail/bases.hpp:7: detail::Count",
        "include/clef/detail/bases.hpp:40: detail::Recorder::barrier",
        "include/clef/queue.hpp:22: Queue::height",
        "include/clef/queue.hpp:52: finish",
    ]


def test_check_finds_drift_and_writes_nothing(checkout: Checkout) -> None:
    checkout.write("queue.hpp", CLASSES.replace("Its sides", "Its size"))
    (checkout.root / "docs/reference/gone.md").write_text("# A header that is gone\n")
    before = checkout.pages()
    done = checkout.run("--check")
    assert done.returncode == 1
    assert [line.split()[0] for line in done.stderr.splitlines()] == [
        "docs/reference/gone.md",
        "docs/reference/queue.md",
    ]
    assert checkout.pages() == before

    checkout.run()
    assert checkout.run("--check").returncode == 0


def test_crlf_and_a_bom_change_nothing(checkout: Checkout) -> None:
    checkout.write("queue.hpp", "\ufeff// Queues.\r\n" + CLASSES.replace("\n", "\r\n"))
    checkout.run()
    checkout.write("queue.hpp", "// Queues.\n" + CLASSES)
    assert checkout.run("--check").returncode == 0


def test_headers_that_do_not_compile_leave_the_pages_alone(checkout: Checkout) -> None:
    before = checkout.pages()
    checkout.write("queue.hpp", CLASSES.replace("int height", "integer height"))
    done = checkout.run()
    assert done.returncode == 2
    assert "queue.hpp:21:5: error: unknown type name 'integer'" in done.stderr
    assert checkout.pages() == before


def test_the_committed_reference_has_launch_under_queue() -> None:
    [queue] = (
        part for part in (ROOT / "docs/reference/queue.md").read_text().split("\n## ") if part.startswith("`Queue`")
    )
    assert "\n### `launch`\n" in queue
