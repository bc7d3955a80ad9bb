"""What `clefgen kernels` makes of its input, good and bad."""

import re
import subprocess
import sys
from pathlib import Path

import pytest
from generated_headers import generate

PLAIN = "kernel void k(global int* x) {}\n"


@pytest.fixture(autouse=True)
def in_own_folder(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.chdir(tmp_path)


def write(files: dict[str, str | bytes]) -> None:
    for name, text in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_bytes(text.encode() if isinstance(text, str) else text)


def header_of(files: dict[str, str | bytes], *options: object) -> str:
    write(files)
    assert generate(Path("sim.hpp"), *options, next(iter(files))) == 0
    return Path("sim.hpp").read_text()


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        (PLAIN, ["absent.cl"], "absent.cl: cannot read it"),
        ("void helper(void) {}\nkernel void only_declared(int x);", [], "there is no kernel in k.cl"),
        ("\n\nkernel void k(void) { nothing = 1; }", [], "k.cl:3:23: error: use of undeclared identifier 'nothing'"),
        ('#include "absent.h"\n' + PLAIN, [], "k.cl:1:10: error: 'absent.h' file not found"),
        ("#include HEADER\n" + PLAIN, ['-DHEADER="empty.h"'], "1:10: error: 'empty.h' can't be embedded: an #incl"),
        ("#include <stdint.h>\n" + PLAIN, [], "k.cl:1:10: error: 'stdint.h' can't be embedded: it is in no include"),
        (PLAIN, ["--without", "fp64", "--werror"], "--without: error: 'fp64' changes nothing"),
        ("kernel void k(global double* x) {}", ["--without", "cl_khr_fp64"], "the kernels don't compile"),
        ('#include "k.cl"\n', [], "#include nested too deeply"),
        ("struct S; kernel void k(global struct S* s) {}", [], "no kernel in k.cl can be typed"),
        ("typedef struct { int n; } S;\nkernel void k(S s) {}\n#define n 3", [], "#undef it at the end"),
        ("#if __has_include(NAME)\n#endif\n" + PLAIN, [], "k.cl:1: a __has_include must spell out its file"),
        ("kernel void k(global REAL* x) {}", [], "if build options give REAL, also give it a value with -D"),
        (
            "struct { int a; } __attribute__((aligned(N))) typedef S;\n" + PLAIN,
            [],
            "error: use of undeclared identifier 'N'",
        ),
        ("kernel void k(int n, REAL x) {}\n" + PLAIN.replace(" k(", " m("), [], "error: unknown type name 'REAL'"),
        ("kernel void k(global int (*x)[N]) {}", [], "error: use of undeclared identifier 'N'"),
        ("enum { a = N };\n" + PLAIN, [], "k.cl:1:12: error: use of undeclared identifier 'N'"),
        ("kernel void k(global int* x) { *x = TILE * widht; }", [], "error: use of undeclared identifier 'widht'"),
        ("kernel void k(global int* x) { *x = TILE;\n*x = 1 }", [], "k.cl:2:7: error: expected ';'"),
        (
            "kernel void k(global int* x) { *x = amd_own(1); *x = sqr(2); }",
            [],
            "error: use of undeclared identifier 'sqr'",
        ),
        ('// Quoted.\nR"x(\n\nkernel void k(void) { a; })x"', [], "k.cl:4:23: error: use of undeclared identifier 'a'"),
        ("STR(\\n#define A\\n#define B\\n\nkernel void k(void) {\na; })", [], "k.cl:3:1: error: use of undeclared"),
        ("int f(void) {}\n" + PLAIN, ["--werror"], "k.cl:1:14: error: non-void function does not return a value"),
        (PLAIN, ["--template", "T=float,3"], "must all be integers, or all scalar and vector types"),
        (PLAIN, ["--template", "T=float3,float4"], "two of its values are the same to C++"),
        (PLAIN, ["--template", "T=int", "-DT=int"], "T is given by both"),
        ("kernel void k(T x) { x %= 2; }", ["--template", "T=int,float"], "don't compile with T=float"),
        (PLAIN, ["--types-from", "empty.h"], "empty.h: it is no header of this `clefgen kernels`"),
        ("kernel void k(read_only pipe int p) {}", [], "they do with --std CL3.0"),
        ("typedef " + "struct { " * 70 + "int x; " + "} m; " * 70 + PLAIN, [], "more than 63 deep"),
        (PLAIN.encode("utf-16-le"), [], "save it as UTF-8"),
        (PLAIN, ["-D", "A=1\n#include <x>"], "expected NAME or NAME=VALUE"),
        (PLAIN, ["--name", "class"], "'class' can't be the name of a C++ namespace"),
        (PLAIN, ["--out", "k.cl"], "so it is not overwritten"),
        (b" " * (17 << 20), [], "larger than the limit of 16 MiB"),
    ],
    ids=lambda value: value[:30] if isinstance(value, str) else "",
)
def test_bad_input_is_explained_and_changes_nothing(text, options, message, capsys) -> None:
    write({"k.cl": text, "empty.h": "", "sim.hpp": "old"})
    assert generate(Path("sim.hpp"), *options, "k.cl") == 2
    assert message in capsys.readouterr().err
    assert Path("sim.hpp").read_text() == "old"


def test_it_says_what_to_install() -> None:
    script = "import sys; sys.modules['clang'] = None; from clefgen.cli import main; sys.exit(main())"
    command = [sys.executable, "-c", script, "kernels", "--name", "sim", "--out", "sim.hpp", "k.cl"]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert done.returncode == 2
    assert "clefgen[kernels]" in done.stderr


@pytest.mark.parametrize(
    ("declaration", "parameter", "reason"),
    [
        ("struct S;", "global struct S* s", "'struct S' has no definition"),
        ("typedef struct { int a[N]; } S;", "global S* s", "its struct needs a macro"),
        ("struct S { REAL a; }; struct T { struct S s; };", "struct T s", "its struct needs a macro"),
        ("struct S {};", "struct S s", "'struct S' is empty"),
        ("struct S { int n; int rest[]; };", "global struct S* s", "C++ has no type for 'int[]'"),
        ("struct __attribute__((packed)) S { union { int a; }; };", "struct S s", "anonymous member that is packed"),
        ("struct S { struct { char c; int i __attribute__((packed)); }; };", "struct S s", "that is packed"),
        ("", "global int* global* s", "it points to pointers"),
    ],
)
def test_one_odd_kernel_is_left_untyped(declaration, parameter, reason, capsys) -> None:
    header = header_of({"k.cl": f"{declaration}\nkernel void odd({parameter}) {{}}\n{PLAIN}"}, "--std", "CL2.0")
    warning = capsys.readouterr().err
    assert re.search(r"k\.cl:2:\d+: warning: kernel 'odd' is left untyped, because of its parameter 's'", warning)
    assert reason in warning
    assert "clef::Kernel odd{" in header
    assert "GeneratedKernel<detail::k_signature> k{" in header


def test_neither_the_folder_nor_the_way_of_saving_shows() -> None:
    kernel, shared = '#include "lib/a.h"\n/// Does it.\n' + PLAIN, "#pragma once\ntypedef int a;\n"
    clean = header_of({"one/k.cl": kernel, "one/inc/lib/a.h": shared}, "-Ione/inc")
    saved = {"two/k.cl": kernel, "two/inc/lib/a.h": shared}
    saved = {name: "\ufeff" + text.replace("\n", "\r\n").rstrip() for name, text in saved.items()}
    assert header_of(saved, "-I", Path("two/inc").resolve()) == clean
    assert "    /// Does it.\n    ///\n    /// `k(global int* x)`\n" in clean


def test_an_include_that_only_the_device_may_reach_is_embedded() -> None:
    kernel = '#ifdef NV\n#include "nv #1.h"\n#include "absent.h"\n#endif\n' + PLAIN
    header = header_of({"k.cl": kernel, "nv #1.h": "// for NVIDIA\n"}, "--depfile", "sim.d")
    assert "// for NVIDIA" in header
    assert Path("sim.d").read_text() == f"sim.hpp: \\\n  {Path.cwd()}/k.cl \\\n  {Path.cwd()}/nv\\ \\#1.h\n"


def test_intels_functions_are_known() -> None:
    assert " k{" in header_of({"k.cl": "kernel void k(global int* x) { *x = intel_sub_group_shuffle(*x, 0); }"})


def test_the_device_can_be_described() -> None:
    kernel = "#ifdef cl_khr_fp64\ntypedef double real;\n#else\ntypedef float real;\n#endif\ntypedef size_t count;\n"
    assert "real = double;\n\nusing count = std::uint64_t;" in header_of({"k.cl": kernel + PLAIN})
    small = header_of({"k.cl": kernel + PLAIN}, "--without", "cl_khr_fp64", "--address-bits", "32")
    assert "real = float;\n\nusing count = std::uint32_t;" in small


@pytest.mark.parametrize("std", ["CL1.2", "CL3.0"])
@pytest.mark.parametrize(
    ("absent", "dependent"),
    [
        ("cl_khr_fp64", "__opencl_c_fp64"),
        ("__opencl_c_fp64", "cl_khr_fp64"),
        ("cl_khr_3d_image_writes", "__opencl_c_3d_image_writes"),
        ("__opencl_c_3d_image_writes", "cl_khr_3d_image_writes"),
        ("__opencl_c_images", "__opencl_c_read_write_images"),
        ("__opencl_c_generic_address_space", "__opencl_c_pipes"),
        ("__opencl_c_program_scope_global_variables", "__opencl_c_device_enqueue"),
    ],
)
def test_what_needs_an_absent_feature_is_absent_too(std: str, absent: str, dependent: str) -> None:
    kernel = f"#if !defined({absent}) && !defined({dependent})\n{PLAIN}#endif\n"
    assert " k{" in header_of({"k.cl": kernel}, "--std", std, "--without", absent, "--werror")
