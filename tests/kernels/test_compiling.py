"""What a C++ compiler makes of generated headers."""

import re
import subprocess
from pathlib import Path

import pytest
from generated_headers import SOURCES, compile_cpp, generate

GOOD = {
    "out": "floats",
    "c": "1",
    "count": "1",
    "r": "1",
    "v": "cl_int3{}",
    "m": "every::fast",
    "body": "every::Body{}",
}


def values(**wrong: str) -> str:
    return f"kernels.values, 1, {', '.join((GOOD | wrong).values())}"


# Each launch differs in its types, since a compiler reports a failed instantiation only once.
REFUSALS = [
    (values(out="ints"), "`global float* out` of kernel values takes a Buffer, Svm, Usm or slice of float"),
    (values(count="1.5"), "`uint count` of kernel values takes an integer"),
    (values(r="floats"), "`real_t r` of kernel values takes a number"),
    (values(v="cl_float3{}"), "`int3 v` of kernel values takes the type cl_int3"),
    (values(m="0"), "`enum mode m` of kernel values takes the type mode"),
    (values(body="Lookalike{}"), "`Body body` of kernel values takes the type Body"),
    ("kernels.delete_, 1, std::vector<int>{}, ints, scratch", "`global int* this` of kernel delete"),
    ("kernels.delete_, 1, ints, scratch, scratch", "`constant int* class` of kernel delete"),
    ("kernels.delete_, 1, ints, ints, ints", "`local int* scratch` of kernel delete takes a clef::Local"),
    ("kernels.halves, 1, floats, ints", "`global const half* in` of kernel halves"),
    (values(body="other::Body{}"), "`Body body` of kernel values takes the type Body"),
    ("kernels.group, 1, ints", "`global uint* out` of kernel group"),
    ("kernels.group, 1", "kernel group(global uint* out) takes 1 argument"),
    ("ends.send, 1, clef::Pipe<modern::Packet>{}, 2.5f", "`half h` of kernel send takes a cl_half"),
    ("ends.send, 1, clef::Pipe<int>{}, cl_half{}", "`write_only pipe Packet out` of kernel send"),
]


@pytest.mark.parametrize("compiler", ["g++", "clang++"])
def test_a_wrong_launch_names_the_parameter(compiler: str, tmp_path: Path) -> None:
    assert generate(tmp_path / "every.hpp", SOURCES / "every.cl") == 0
    assert generate(tmp_path / "modern.hpp", SOURCES / "modern.cl", "--std", "CL2.0") == 0
    (tmp_path / "other.cl").write_text((SOURCES / "shapes.h").read_text().replace("TAG int", "TAG uint"))
    assert generate(tmp_path / "other.hpp", tmp_path / "other.cl") == 0
    launches = "".join(f"queue.launch({launch});\n" for launch in (values(), *(launch for launch, _ in REFUSALS)))
    (tmp_path / "main.cpp").write_text(f"""#include "every.hpp"
#include "modern.hpp"
#include "other.hpp"
struct Lookalike {{ char bytes[sizeof(every::Body)]; }};
void f(clef::Queue queue, every::Kernels& kernels, modern::Kernels& ends, clef::Buffer<float> floats,
       clef::Buffer<int> ints, clef::Local<int> scratch) {{\n{launches}}}""")
    output = compile_cpp(compiler, tmp_path, "-fsyntax-only", tmp_path / "main.cpp").stderr
    errors = [line for line in output.splitlines() if " error: " in line]
    assert len(errors) == len(REFUSALS), output
    assert [message for _, message in REFUSALS if not any(message in error for error in errors)] == []


AWKWARD = (
    r"""
typedef int new;
typedef float2 cl_float4;
typedef uchar std;
struct twice { int twice; };
typedef long twice;
enum { EOF = -1, namespace, Kernels, BIG_ENDIAN, EAGAIN, EL2HLT, OF_THE_HOST, huge = 0x7fffffffffffffff };
typedef struct { new new; struct { int x; } inner[2]; enum { on, off } state; bool flag; global int* next; } Mixed;
typedef struct { Mixed Mixed; cl_float4 cl_float4; std std; } Outer;
typedef struct { float größe; } Maß;
kernel void wäge(Maß maß) {}
#define M_PI_4 0.75
#define defaults 1
#define sharedWithHost 2
typedef struct { float x; } matrix[2][3];
// A backslash would swallow the next line \

kernel void Mixed_signature(global Outer* outer, global matrix* m, global struct twice* t) {}
/* A trigraph would too ??/ */
kernel void program(twice t) {}
/// "Quotes", )", */ and a right-to-left override """
    + "\u202e, \f\v\x1a\nkernel void Outer_(void) {}\nkernel void twice_(void) {}\nkernel void find(void) {}\n"
    + "// " + "é" * 40_000 + "\n"
    + "// A short line.\n" * 5000
).encode() + b"// Latin-1: \xe9\n"  # fmt: skip


def test_awkward_names_and_text_stay_intact(library, tmp_path: Path) -> None:
    source = tmp_path / 'a"b\\\n*?.cl'
    source.write_bytes(AWKWARD)
    assert generate(tmp_path / "odd.hpp", source) == 0
    (tmp_path / "main.cpp").write_text("""#include <cstdio>
#define OF_THE_HOST 42
#define sharedWithHost 2
#include "odd.hpp"
static_assert(OF_THE_HOST == 42 && odd::EAGAIN_ == 3 && sizeof(odd::Maß::größe) == 4 && odd::M_PI_4_ == 0.75);
static_assert(odd::EOF_ == -1 && odd::namespace_ == 0 && odd::off == 1 && sizeof(odd::twice_) == 8);
static_assert(sizeof(odd::Outer{}.Mixed.new_) == 4 && sizeof(odd::cl_float4_) == 8 && sizeof(odd::matrix) == 24);
static_assert(sizeof(odd::Kernels::program_) > 0 && sizeof(odd::Kernels::Mixed_signature) > 0);
int main() {
    for (const auto& piece : odd::detail::Source::program().sources) {
        if (piece.text.size() > 65535) return 1;
        std::fwrite(piece.text.data(), 1, piece.text.size(), stdout);
    }
}""")
    done = compile_cpp("g++", tmp_path, tmp_path / "main.cpp", library(), "-o", tmp_path / "main")
    assert (done.returncode, done.stderr) == (0, "")
    assert subprocess.check_output(tmp_path / "main").startswith(AWKWARD)
    # MSVC's limit on one literal.
    lines = (tmp_path / "odd.hpp").read_text().splitlines()
    assert max(len(re.sub(r"\\\d{3}", "x", line)) for line in lines) < 16380
