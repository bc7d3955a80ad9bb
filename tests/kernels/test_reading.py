"""Files as real projects keep them, and what `clefgen kernels` learns from them."""

import ast
import re
from pathlib import Path

import pytest
from generated_headers import generate

PLAIN = "kernel void k(global int* x) {}\n"


@pytest.fixture(autouse=True)
def in_own_folder(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.chdir(tmp_path)


def header_of(text: str, *options: object) -> str:
    Path("k.cl").write_text(text)
    assert generate(Path("sim.hpp"), *options, "k.cl") == 0
    return Path("sim.hpp").read_text()


def embedded(header: str, variable: str) -> str:
    pieces = re.search(rf" {variable}\[\] = {{\n(.*?)\n}};", header, re.DOTALL)[1]
    return "".join(ast.literal_eval(line) for line in re.findall(r'^     (".*")', pieces, re.MULTILINE))


@pytest.mark.parametrize(
    "text",
    [
        '// A comment.\nR"(\n#define N 3\nkernel void k(void) { printf("(x) "); }\n)"\n',
        '#if 0\nR"(#define N 2\n)"\n#else\nR"(#define N 3\n)"\n#endif\nR"(kernel void k(void) {})"',
        'R"cl(\n#define N 3\n)cl"\nR"(kernel void k(void) {})"',
        '#include <string>\nconst std::string text{R"(\n#define N 3\nkernel void k(void) {}\n)"};\n',
        'MSTRINGIFY(\n\\n#define N \n 1 + 2 // three\n\\n\nkernel void k(void) { printf("\\n)"); }\n)\n',
        "static const char* text = QUOTE(\\n#ifndef M\\n#endif\\n#define N 3\\n kernel void k(void) {});",
        "#define STR(x) #x\nSTR(constant int N = 3;)\nSTR(kernel void k(void) {})",
        "#define KEEP(...) __VA_ARGS__\n#define N 3\nKEEP(kernel void k(void) {})",
    ],
)
def test_a_wrapped_file_is_read_as_it_is(text: str) -> None:
    header = header_of(text)
    assert "std::int32_t N = 3;" in header
    assert "`k()`" in header


@pytest.mark.parametrize(
    ("body", "warning"),
    [
        ('asm volatile("mov.u16 %0, %%laneid;" : "=h"(*x));', "inline assembly goes unchecked"),
        ('float f; __asm__("mov.f32 %0, 0;" : "=f"(f) : "l"(x)); *x = f;', "inline assembly goes unchecked"),
        ("*x = __builtin_amdgcn_readfirstlane(*x);", "'__builtin_amdgcn_readfirstlane' is taken for a vendor's"),
        ("local int a[TILE][TILE + 1]; a[0][0] = SCALE(*x);", "'TILE' is taken for a macro"),
        ("REAL sum = (REAL)0, rest[2];\nsum += rest[0];\n*x = sum;", "'REAL' is taken for a macro"),
        ("if (*x = 1) return;", "[-Wparentheses]"),
    ],
)
def test_a_body_that_clang_doubts_is_typed_with_a_warning(body: str, warning: str, capsys) -> None:
    assert "`k(global int* x)`" in header_of(f"kernel void k(global int* x) {{\n{body}\n}}")
    said = capsys.readouterr().err
    assert re.match(r"k\.cl:2:\d+: warning: ", said)
    assert warning in said
    assert generate(Path("sim.hpp"), "--werror", "k.cl") == 2


def test_helpers_and_tables_may_need_macros_of_the_options() -> None:
    header = header_of("""constant float table[N * N] = {1, 2};
REAL first(REAL rows[N][N]) { return rows[0][0] + table[1]; }
kernel void k(global float* x) { float rows[N][N]; *x = first(rows); }""")
    assert "`k(global float* x)`" in header


def test_only_what_no_build_changes_is_a_plain_constant() -> None:
    header = header_of(
        """#ifndef K_CL
#define K_CL 1
#define MASK (1ul << 40)
#define LOW (-MASK > 0 ? 'a' : 0)
#define LARGE INFINITY
#define ID get_global_id(0)
#define TYPE float
#define OPEN {
#define LIST 1, 2
#define GONE 1
#undef GONE
#ifndef GROUP
#define GROUP 4
#endif
#define AREA (GROUP * GROUP)
constant uchar sides = AREA, table[2] = {1, 2};
constant short least = -3;
#define VERSION __OPENCL_C_VERSION__
kernel void k(void) {}
#endif
""",
        "-DGIVEN=0.5",
    )
    parts = header.split("namespace detail {")[0].split("namespace defaults {")
    fixed, defaults = (dict(re.findall(r"constexpr \S+ (\w+) = (.*);", part)) for part in parts)
    assert fixed == {
        "MASK": str(1 << 40),
        "LOW": "97",
        "LARGE": "std::numeric_limits<float>::infinity()",
        "least": "-3",
    }
    assert defaults == {"GIVEN": "0.5", "K_CL": "1", "GROUP": "4", "AREA": "16", "sides": "16", "VERSION": "120"}


def test_long_expressions_and_huge_macros_are_passed_over(capsys) -> None:
    macros = "#define A0 1\n" + "".join(f"#define A{i + 1} (A{i} + A{i})\n" for i in range(60))
    header = header_of(macros + "kernel void k(global int* x) { int y = " + " + ".join(["x[1]"] * 1500) + "; }")
    assert re.findall(r"int32_t A\d+ = (\d+);", header) == ["1", "2", "4", "8", "16", "32", "64"]
    assert ".only_read = 0b0" in header
    assert capsys.readouterr().err == ""


def test_only_the_types_that_kernels_use_are_asserted() -> None:
    types = "".join(f"typedef struct {{ int a; }} {name};\n" for name in ("Inner", "Cast", "Unused"))
    kernel = "kernel void k(Outer o, global void* bytes) { ((global Cast*)bytes)->a = 1; }"
    checks = embedded(header_of(f"{types}typedef struct {{ Inner i; }} Outer;\n{kernel}"), "after")
    assert set(re.findall(r"for (\w+) of 4 bytes", checks)) == {"Inner", "Cast", "Outer"}
    assert not re.search(r"\bkernel\b", checks)  # clspv takes a second declaration for an overload.


@pytest.mark.parametrize(
    ("body", "use"),
    [
        ("p[i] = 1;", "written"),
        ("if (i < n) p[i] += 1;", "written"),
        ("if (i >= n || get_global_id(1) > 3) return; ++*p;", "written"),
        ("for (int j = i; j < n; j += 64) p[j] = 0;", "written"),
        ("for (int j = 0; j < 4; ++j) *p++ = 0;", "written"),
        ("global int* row = p + 4 * i; row[1] = 0;", "written"),
        ("((global int4*)p)[i].x = 0;", "written"),
        ("((global S*)p)->values[1] = 0;", "written"),
        ("set(&p[i]);", "written"),
        ("vstore4((int4)0, i, p);", "written"),
        ("atomic_inc(p);", "written"),
        ("if (n) p[i] = 1;", "unsure"),
        ("if (n > 0 && i < 4) p[i] = 1;", "unsure"),
        ("if (other[i] > i) p[i] = 1;", "unsure"),
        ("if (n == 0) return; p[i] = 1;", "unsure"),
        ("for (int j = 0; j < n; ++j) p[j] = 0;", "unsure"),
        ("n ? set(p) : set(other);", "unsure"),
        ("p = other; *p = 1;", "unsure"),
        ("global int* q = p; if (n) q = other; *q = 1;", "unsure"),
        ("global int* q; q = p; *q = 1;", "unsure"),
        ("\n#ifndef DRY_RUN\n*p = 1;\n#endif\n", "unsure"),
        ("\n#ifdef DEBUG\n*p = 1;\n#endif\n", "unsure"),
        ("TRACE(p);", "unsure"),
        ('__asm__("" : "=r"(*p));', "unsure"),
        ("*other = p[i] + vload2(0, p).x + get(p + 1) + sizeof(*p = 1);", "only_read"),
        ("other[p[0]] = 1;", "only_read"),
        ("*((global S*)p)->next = 1;", "only_read"),
    ],
)
def test_a_write_counts_only_if_it_is_sure(body: str, use: str) -> None:
    header = header_of(f"""#ifndef TRACE
#define TRACE(x) *x = 1
#endif
typedef struct {{ int values[2]; global int* next; }} S;
void set(global int* x) {{ *x = 1; }}
int get(global int* x) {{ return *x; }}
kernel void k(global int* p, global int* other, int n) {{ const int i = get_global_id(0); {body} }}""")
    bits = {name: int(value, 2) & 1 for name, value in re.findall(r"\.(written|only_read) = (\w+)", header)}
    assert bits == {"written": use == "written", "only_read": use == "only_read"}


def test_groups_and_arrays_are_found_through_calls() -> None:
    header = header_of("""int f(void) { int a[100]; a[0] = 1; return a[0] + get_local_size(0); }
kernel void deep(global int* x) { *x = f(); }
kernel void flat(global int* x) { local int shared[8]; x[get_global_id(0)] = 1; }""")
    assert re.findall(r"sees_groups = (\w+), .private_bytes = (\d+)", header) == [("true", "400"), ("false", "0")]


def test_another_struct_of_the_same_name_is_not_taken_over(capsys) -> None:
    Path("common.h").write_text("typedef struct { float x; } P;")
    assert generate(Path("common.hpp"), "common.h") == 0
    Path("k.cl").write_text("typedef struct { int x; } P;\n" + PLAIN)
    assert generate(Path("sim.hpp"), "--types-from", "common.hpp", "k.cl") == 2
    assert "P is not the same type as common::P" in capsys.readouterr().err
