"""The guide's struct has the device's layout on the hosts whose Khronos types lack the device's alignment."""

import re

import pytest
from compiler import ROOT, Compiler

GUIDE = (ROOT / "docs/guide.md").read_text()
DEVICE_STRUCT, HOST_STRUCT = re.findall(r"### Structs\n.*?```cpp\n// ([^\n]*)\n(.*?)```", GUIDE, re.DOTALL)[0]
LAYOUT = "sizeof(struct Body), " + ", ".join(
    f"__builtin_offsetof(struct Body, {member})" for member in re.findall(r"(\w+);", DEVICE_STRUCT)
)


def layout(source, *flags):
    """The struct's size and its members' offsets, as Clang computes them."""
    ir = Compiler("clang++").run(*flags, "-w", "-S", "-emit-llvm", "-o", "-", str(source))
    return [int(number) for number in re.findall(r"i32 (\d+)", re.findall(r"layout.* x i32\] \[(.*?)\]", ir)[0])]


@pytest.mark.parametrize("target", ["i386-linux-gnu", "i686-pc-windows-msvc", "x86_64-pc-windows-msvc"])
def test_the_guides_struct_needs_its_alignas_and_no_more(tmp_path, target):
    kernel, host = tmp_path / "body.cl", tmp_path / "body.cpp"
    kernel.write_text(f"{DEVICE_STRUCT}\nconstant int layout[] = {{{LAYOUT}}};")
    expected = layout(kernel, "--target=spir64", "-std=cl1.2")

    # Without SSE the Khronos header needs no C library, of which there is none here for these targets.
    flags = (f"--target={target}", "-ffreestanding", "-mno-sse", "-mno-mmx", "-idirafter", "/usr/include")
    host.write_text(f"#include <CL/cl_platform.h>\n{HOST_STRUCT}\nint layout[] = {{{LAYOUT}}};")
    assert layout(host, *flags) == expected

    host.write_text(re.sub(r"alignas\(\d+\)|static_assert.*", "", host.read_text()))
    assert layout(host, *flags) != expected
