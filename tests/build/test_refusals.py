"""Mistakes that must not compile, each with the reason that the compiler must give.

One compiler run takes them all. Each gets a `#line` file name of its own, which shows whose error is whose.
"""

import re
import subprocess
from dataclasses import dataclass
from pathlib import Path

import pytest
from compiler import COMPILED, INCLUDE_FOLDERS, ROOT, Compiler


@dataclass(frozen=True)
class Mistake:
    """`code` with `wrong` in place of its `@` must fail for `reason`, a regular expression. `right` compiles."""

    code: str
    wrong: str
    right: str
    reason: str


PRELUDE = """
#include <clef/algorithms.hpp>
#include <clef/clef.hpp>
#include <array>
#include <span>
#include <string>
using namespace clef;
struct Owner { Owner(const Owner&); };
extern Device device; extern Context context; extern Queue queue; extern Program program; extern Kernel kernel;
extern Buffer<int> ints; extern Buffer<float> floats; extern Image image; extern Svm<int> shared; extern Owner owner;
extern Svm<float> shared_floats; extern std::vector<int> host; extern const std::vector<int> constant;
extern TypedKernel<float, Buffer<float>> typed; extern ImageFormat format;
"""
# Where no static_assert can speak, the reason is the compiler's, in GCC's or Clang's words.
NO_MATCH = "no match|no viable|cannot convert|could not convert|cannot initialize|conversion from|invalid operands"
DELETED = "deleted"
COUNT_OR_RANGE = "Pass a count or a contiguous range"
GONE_EARLY = "a temporary range would be gone before the transfer ends"
OTHER_ELEMENTS = "the range's elements must be of the buffer's element type"


def mismatch(named: str) -> str:
    return rf"(?s)(?=.*({NO_MATCH})).*{named}"


# A template gives its error only once, so no two mistakes may instantiate the same one.
MISTAKES = [
    Mistake("Buffer<int>(context, 4, @)", "MapFlags::read", "MemFlags::read_only", COUNT_OR_RANGE),
    Mistake("Queue(context, device, @)", "MemFlags{}", "CommandQueueProperties{}", mismatch("MemFlags")),
    Mistake("MemFlags::read_only | @", "MapFlags::read", "MemFlags::host_no_access", mismatch("MapFlags")),
    Mistake("Buffer<int>(context, @)", "MemFlags::read_only, 4", "4, MemFlags::read_only", COUNT_OR_RANGE),
    Mistake("Buffer<int>(context, @)", "host.data(), 4", "std::span{host.data(), 4}", COUNT_OR_RANGE),
    Mistake("Program@", '(context, "source")', '::build(context, "source")', "Use Program::build"),
    Mistake("@", 'Kernel(program, "name")', 'program.kernel("name")', "Use program.kernel"),
    Mistake("Image(context, format, @)", "4, 4", "image_2d(4, 4)", "Give its size as image_2d"),
    Mistake("Program::build(context, @)", '{"a", "b"}', '"a" "b"', "Join the pieces"),
    Mistake("queue.write(ints, @)", "host.data(), 4", "std::span{host.data(), 4}", "then a contiguous range"),
    Mistake("queue.read@(image)", "", "<float>", "or read<Pixel>"),
    Mistake("queue.fill(ints, @)", "0.5", "1", "the fraction would be lost"),
    Mistake(
        "ImageFormat{@}",
        "ChannelType::float_, ChannelOrder::r",
        "ChannelOrder::r, ChannelType::float_",
        mismatch("ChannelType"),
    ),
    Mistake("device.get<@::name>()", "PlatformInfo", "DeviceInfo", mismatch("PlatformInfo")),
    Mistake("[[maybe_unused]] @ value = device.name()", "cl_uint", "std::string", mismatch("string")),
    Mistake("device.get_raw<@>(1)", "Owner", "cl_uint", "a query can't be read into this type"),
    Mistake(
        "[[maybe_unused]] Context copy = @", "context.raw()", "Context::retain(context.raw())", mismatch("cl_context")
    ),
    Mistake("Buffer<int>{@}", "ints.raw()", "ints", mismatch("cl_mem")),
    Mistake("Kernel{@}", "kernel", "kernel.clone()", r"or use clone\(\)"),
    Mistake("queue.launch(kernel, 1, @)", "true", "1", "bool is not a kernel argument"),
    Mistake("queue.launch(kernel, 1, @)", "host.data()", "ints", "a host pointer is not a kernel argument"),
    Mistake("queue.launch(kernel, 1, @)", "host", "ints", "a container is not a kernel argument"),
    Mistake("queue.launch(kernel, 1, @)", "std::string{}", "'a'", "a container is not a kernel argument"),
    Mistake("queue.launch(kernel, 1, @)", "owner", "1", "a kernel argument must be trivially copyable"),
    Mistake("queue.launch(kernel, 1, @)", "ints.slice(1)", "ints", "a slice is not a kernel argument"),
    Mistake("queue.launch(kernel, 1, @)", "image.region({}, {1})", "image", "a region is not a kernel argument"),
    Mistake(
        "queue.launch(typed, 1, 2, @)",
        "ints",
        "floats",
        r"WrongArgument<1, (clef::)?Buffer<float>, (clef::)?Buffer<int>",
    ),
    Mistake("queue.async().launch(typed, 1, @)", "2", "2, floats", "WrongNumberOfArguments<2, 1>"),
    Mistake("kernel.set_arg(0, @)", "Buffer<int>(context, 4)", "ints", "a temporary buffer would be gone"),
    Mistake("kernel.set_exec_info({}, @)", "owner", "true", "exec info is a bool, a number"),
    Mistake("NDRange{4}.local(@)", "1, 1, 1, 1", "1", "give one number for each dimension"),
    Mistake("queue.async().write(ints, @)", "std::vector<int>(4)", "std::span{host}", GONE_EARLY),
    Mistake("queue.async().write_rect(ints, {}, @, {}, {1})", "std::array<int, 1>{}", "host", GONE_EARLY),
    Mistake("queue.async().write(image, @)", "std::array<int, 2>{}", "host", GONE_EARLY),
    Mistake("queue.async().write(shared, @)", "std::array<int, 3>{}", "host", GONE_EARLY),
    Mistake("queue.read(ints, @)", "std::array<int, 4>{}", "host", "gone before its contents could be used"),
    Mistake("queue.read(ints, @)", "constant", "host", "the range to read into must not be const"),
    Mistake("@.read_one(ints)", "queue.async()", "queue", "read_one blocks"),
    Mistake("queue.write_one(ints, @, 2)", "0.5", "1", "the fraction would be lost"),
    Mistake("[[maybe_unused]] Slice<int> all = @", "Buffer<int>(context, 4)", "ints", DELETED),
    Mistake("queue.write(@, host)", "floats", "ints", OTHER_ELEMENTS),
    Mistake("Buffer<@>(context, host)", "short", "int", OTHER_ELEMENTS),
    Mistake("queue.copy(ints, @)", "floats", "ints", "both buffers must have the same element type"),
    Mistake("queue.copy_rect(ints, {}, @, {}, {1})", "floats", "ints", "both buffers must have the same element type"),
    Mistake("queue.copy(shared, @)", "shared_floats", "shared", "both allocations must have the same element type"),
    Mistake("Buffer<int>::wrap(context, @)", "constant", "host", "wrapped memory, so it must not be const"),
    Mistake("Buffer<int>::wrap(context, @)", "std::vector<int>(4)", "host", "gone while the device uses it"),
    Mistake(
        "Image::wrap(context, format, image_1d(1), @)", "std::array<int, 1>{}", "host", "gone while the device uses it"
    ),
    Mistake("sizeof(Buffer<@>)", "bool", "cl_uchar", "bool has no fixed size on a device"),
    Mistake("sizeof(Svm<@>)", "Owner", "int", "trivially copyable elements"),
    Mistake("sizeof(Pipe<@>)", "const int", "int", "without const or volatile"),
    Mistake("ints.slice(@)", "true", "1", "a bool is not a size"),
    Mistake("Buffer<int>(context, @)", "4.5", "4", DELETED),
    Mistake("@.slice(1)", "Buffer<int>(context, 4)", "ints", DELETED),
    Mistake("queue.map(@)", "Svm<int>(queue, 4)", "shared", DELETED),
    Mistake("@.region({}, {1})", "Image(image)", "image", DELETED),
    Mistake("@.async()", "Queue(context)", "queue", DELETED),
    Mistake("queue.fill(image, @{})", "cl_uchar4", "cl_uint4", "a colour is a cl_float4, cl_int4 or cl_uint4"),
    Mistake("queue.launch_native([](@*) {}, ints)", "float", "int", "must take a pointer for each buffer"),
    Mistake("ints.on_destroy([](@) {})", "cl_mem", "", "the callback must take no arguments"),
    Mistake("Context(device, {}, [](@) {})", "int", "std::string_view", "the callback must take a std::string_view"),
    Mistake(
        "queue.async().marker().on_complete([](@) {})",
        "Event",
        "CommandExecutionStatus",
        "must take a CommandExecutionStatus, or nothing",
    ),
    Mistake(
        "Program::from_binaries(context, device, std::vector<std::vector<@>>{})",
        "int",
        "char",
        "a binary is a range of bytes",
    ),
    Mistake('(void)Algorithms{queue}.reduce(ints, @"a + b")', "", "0, ", "Put an initial value before the expression"),
    Mistake("Algorithms{queue}.sort(ints, @)", '"a > b"', "descending", "It takes no comparison"),
    Mistake("(void)Algorithms{queue}.count_if(ints, @)", "[](int x) { return x > 0; }", '"x > 0"', "as OpenCL C"),
]


def program_of(folder: Path, statements: list[str]) -> str:
    path = folder / "mistakes.cpp"
    functions = (
        f'#line 1 "mistake_{number}_"\nvoid function_{number}() {{ {statement}; }}\n'
        for number, statement in enumerate(statements)
    )
    path.write_text(PRELUDE + "".join(functions))
    return str(path)


def diagnostics_by_mistake(output: str) -> dict[int, str]:
    """Splits the compiler's output into errors with their notes, and files each under the mistake that it names."""
    found: dict[int, str] = {}
    # Clang starts with the error. GCC starts with the function or instantiation, and may then give several errors.
    start = r"^(?=\S+: In )" if re.search(r"^\S+: In ", output, re.MULTILINE) else r"^(?=\S+ error: )"
    for diagnostic in re.split(start, output, flags=re.MULTILINE):
        if " error: " in diagnostic and (match := re.search(r"mistake_(\d+)_:1", diagnostic)):
            found[int(match[1])] = found.get(int(match[1]), "") + diagnostic
    return found


def test_each_mistake_is_refused_for_its_reason(compiler: Compiler, tmp_path: Path) -> None:
    source = program_of(tmp_path, [mistake.code.replace("@", mistake.wrong) for mistake in MISTAKES])
    flags = ["-ferror-limit=0"] if "clang" in compiler.program else []
    includes = [f"-I{folder}" for folder in INCLUDE_FOLDERS]
    command = [compiler.program, "-std=c++20", "-fsyntax-only", "-w", COMPILED, *flags, *includes, source]
    output = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=False).stderr
    # Quoted source could match a reason by chance. Only a deleted function has its reason there, as a comment.
    found = diagnostics_by_mistake(re.sub(r"^ (?!.*= delete;).*\n", "", output, flags=re.MULTILINE))
    unexplained = [
        f"{mistake}\n{found.get(number, 'It compiled.')[:600]}"
        for number, mistake in enumerate(MISTAKES)
        if not re.search(mistake.reason, found.get(number, ""))
    ]
    assert not unexplained, "\n\n".join(unexplained)


@pytest.mark.parametrize(
    ("flags", "advice"),
    [
        (["-std=c++17", "-Iinclude", "-Igenerated"], "compile with -std=c++20"),
        (["-std=c++20", "-Iinclude"], "add Clef's folder generated/ to the include path"),
    ],
)
def test_a_wrong_command_line_gets_one_short_error(compiler: Compiler, flags: list[str], advice: str) -> None:
    command = [compiler.program, *flags, "-fsyntax-only", "benchmarks/compile/saxpy_clef.cpp"]
    output = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=False).stderr
    assert advice in output
    assert len(output.splitlines()) < 30


def test_each_mistake_compiles_once_mended(compiler: Compiler, tmp_path: Path) -> None:
    source = program_of(tmp_path, [mistake.code.replace("@", mistake.right) for mistake in MISTAKES])
    compiler.run("-fsyntax-only", "-w", COMPILED, source)
