"""A kernel is read however the host holds it, and one that can't be read is not said to run."""

import base64
import zlib

import pytest
from audit_programs import LACKS, NOT_KNOWN, PLAIN, RUNS, WIDE_TEXT, judged, program


def numbers(data, form="0x{:02x}"):
    return ",\n".join(", ".join(map(form.format, data[at : at + 12])) for at in range(0, len(data), 12))


def characters(text):
    return ", ".join(repr(character) for character in text)


EMBEDDINGS = {
    "hexadecimal": lambda text: f"const unsigned char text[] = {{\n{numbers(text.encode())}\n}};",
    "decimal": lambda text: f"std::array<char, 99> text{{{{{numbers(text.encode(), '{}')}, 0}}}};",
    "casts": lambda text: f"const char text[] = {{{numbers(text.encode(), '(char)0x{:X}')},}};",
    "casts of C++": lambda text: f"const char text[] = {{{numbers(text.encode(), 'static_cast<char>({})')}}};",
    "bytes": lambda text: f"const std::byte text[] = {{{numbers(text.encode(), 'std::byte{{{}}}')}}};",
    "a macro": lambda text: f"#define BYTES {', '.join(map(hex, text.encode()))}\nconst char text[] = {{BYTES}};",
    "characters": lambda text: f"const char text[] = {{{characters(text)}}};",
    "escapes": lambda text: "const char* text =\n" + "\n".join(f'"\\x{ord(one):02x}"' for one in text) + ";",
    "octal escapes": lambda text: 'const char* text = "' + "".join(f"\\{ord(one):03o}" for one in text) + '";',
}


@pytest.mark.parametrize("form", [*EMBEDDINGS, "included"])
@pytest.mark.parametrize(("type_", "verdict"), [("float", RUNS), ("double", LACKS)])
def test_a_kernel_in_numbers_is_read(form, type_, verdict):
    text = WIDE_TEXT.replace("double", type_)
    header = EMBEDDINGS[form](text) if form in EMBEDDINGS else 'const char text[] = {\n#include "k.inc"\n};'
    included = "" if form in EMBEDDINGS else numbers(text.encode())
    files = program(f'{PLAIN} build(d, text, "");', '#include "k.h"', k_h=header, k_inc=included)
    assert judged(files).verdict == verdict


PACKED = zlib.compress(WIDE_TEXT.encode())


@pytest.mark.parametrize(
    ("before", "text", "verdict"),
    [
        (f"const char packed[] = {{{numbers(PACKED)}}};", "unpack(packed)", NOT_KNOWN),
        (f'const char* packed = "{base64.b64encode(PACKED).decode()}";', "unpack(packed)", NOT_KNOWN),
        ("extern const char _binary_k_start[];", "_binary_k_start", NOT_KNOWN),
        ("", 'read("mean.txt")', NOT_KNOWN),
        ('#include "mean_cl.h"', "mean_cl", NOT_KNOWN),
        (f"const char samples[] = {{{numbers(PACKED)}}};", "PLAIN_KERNEL", RUNS),
    ],
)
def test_a_program_whose_text_was_not_read_is_not_said_to_run(before, text, verdict):
    assert judged(program(f'{PLAIN} upload(samples); build(d, {text}, "");', before)).verdict == verdict


@pytest.mark.parametrize(
    "made", ["cl::Program p(context, unpack(packed));", "clef::Program::from_il(context, packed);"]
)
def test_the_same_through_a_class(made):
    files = program(f"{PLAIN} {made}", f"const char packed[] = {{{numbers(PACKED)}}};")
    assert judged(files, lambda _: True).verdict == NOT_KNOWN


def test_a_kernel_may_be_an_array_of_lines():
    lines = 'const char* lines[] = {"kernel void k(global float* x)", "{ double y = *x", "; *x = y * y; }"};'
    assert judged(program("make(lines);", lines)).verdict == LACKS


def test_a_macro_in_strings_goes_on_over_its_lines():
    text = r'''"#define START \\\n" "  const int i = 1; \\\n" "  const int j = 2;\n" "kernel void k() { START }\n"'''
    assert judged(program(f'build(d, {text}, "");')).verdict == RUNS


def test_a_text_is_not_used_by_a_parameter_of_the_same_name():
    assert judged(program(PLAIN, other="const char text[] = WIDE_KERNEL;")).verdict == RUNS


@pytest.mark.parametrize(
    ("text", "verdict"),
    [
        ("static double total; void run(Q q) { clEnqueueMarker(q, NULL); }", RUNS),
        ("void add(global double* x) {}", LACKS),
    ],
)
def test_host_code_may_have_the_suffix_of_a_kernel(text, verdict):
    assert judged({"solver.cpp.opencl": text}).verdict == verdict
