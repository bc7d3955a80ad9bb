"""clef_embed_kernels"""

import os
import random
import shutil
import struct

import pytest
from consumer import ROOT, SAXPY_KERNEL, SAXPY_OUTPUT, documented, require, saxpy

FIND_PACKAGE = documented("find_package", "cmake")
APP = documented("CMake", "cmake")
MAGIC = 0x07230203


def spirv_kernel() -> bytes:
    """`kernel void put(global int* out) { *out = 42; }`"""
    put, void, integer, pointer, signature, number, out, body, bound = range(1, 10)
    instructions = [
        (17, 4),  # OpCapability Addresses
        (17, 6),  # OpCapability Kernel
        (14, 2, 2),  # OpMemoryModel Physical64 OpenCL
        (15, 6, put, int.from_bytes(b"put", "little")),  # OpEntryPoint Kernel
        (3, 3, 102000),  # OpSource OpenCL_C 1.2
        (19, void),  # OpTypeVoid
        (21, integer, 32, 0),  # OpTypeInt
        (32, pointer, 5, integer),  # OpTypePointer CrossWorkgroup
        (33, signature, void, pointer),  # OpTypeFunction
        (43, integer, number, 42),  # OpConstant
        (54, void, put, 0, signature),  # OpFunction
        (55, pointer, out),  # OpFunctionParameter
        (248, body),  # OpLabel
        (62, out, number),  # OpStore
        (253,),  # OpReturn
        (56,),  # OpFunctionEnd
    ]
    words = [MAGIC, 0x00010000, 0, bound, 0]
    for opcode, *operands in instructions:
        words += [len(operands) + 1 << 16 | opcode, *operands]
    return struct.pack(f"<{len(words)}I", *words)


def printer(*names: str) -> str:
    """A program that prints each constant's bytes on a line, in hexadecimal."""
    includes = "".join(f"#include <clef/embedded/{name}.hpp>\n" for name in names)
    return f"""{includes}#include <cstdio>
void print(const auto& data) {{
    const auto* bytes = reinterpret_cast<const unsigned char*>(data.data());
    for (std::size_t i = 0; i < data.size() * sizeof data[0]; ++i) std::printf("%02x", bytes[i]);
    std::puts("");
}}
int main() {{ {"".join(f"print(clef::embedded::{name});" for name in names)} }}
"""


def printed(user) -> list[bytes]:
    user.build()
    return [bytes.fromhex(line) for line in user.run("build/app").splitlines()]


def rewrite(user, name, content):
    path = user.write(name, content)
    # A coarse clock could give it the time of the last build's outputs.
    os.utime(path, ns=2 * (max(path.stat().st_mtime_ns, (user.folder / "build/app").stat().st_mtime_ns + 1),))


def test_source_and_spirv_run_on_a_driver(user_of_package):
    user = user_of_package
    lines = documented("Embedding kernels", "cpp", page="kernels.md").splitlines()
    includes = ["#include <clef/clef.hpp>", *(line for line in lines if line.startswith("#"))]
    statements = [*(line for line in lines if not line.startswith("#")), "clef::Program program = from_text;"]
    run_spirv = """clef::Buffer<int> out{context, 1};
        clef::Kernel put = from_spirv.kernel("put");
        queue.launch(put, 1, out);
        std::cout << queue.read(out)[0];"""
    user.write("main.cpp", saxpy("\n".join(includes), "\n".join(statements), run_spirv))
    user.write("kernels/saxpy.cl", f"\ufeff// größe\n{SAXPY_KERNEL}".replace("\n", "\r\n"))
    user.write("kernels/blur.spv", spirv_kernel())
    user.project(FIND_PACKAGE, APP, documented("Embedding kernels", "cmake", page="kernels.md"))
    user.configure()
    user.build()
    assert user.output_on_driver("build/app", "intel") == SAXPY_OUTPUT + "42"


def test_awkward_files_arrive_byte_for_byte(user_of_package):
    user = user_of_package
    require("clang++")
    noise = random.Random(0).randbytes(100_000).replace(b"\0", b"x")
    words = [MAGIC, 0, 0xFFFFFFFF, *range(0x01020304, 0x01020304 + 1021)]
    same = None
    cases = [
        ("empty.cl", "empty_cl", b"", same),
        ("only-bom.cl", "only_bom_cl", b"\xef\xbb\xbf", b""),
        ("windows.cl", "windows_cl", b"\xef\xbb\xbfa\r\nb\r\n", b"a\r\nb\r\n"),
        ("quotes.cl", "quotes_cl", rb""")" )clef" "\n\x00\ ??/ ; [ ]=] ${size} @name@ $<CONFIG> '""" + b"\\", same),
        ("größe 核.cl", "gr_e_cl", "// größe 核".encode(), same),
        ("latin1.h", "latin1_h", "// größe".encode("latin-1"), same),
        ("a folder/3d (it's $new) & v1.2.cl", "_3d_it_s_new_v1_2_cl", b"3d", same),
        ("one line.cl", "one_line_cl", b"x" * 1024, same),
        ("large.cl", "large_cl", b"//" + noise, same),
        ("little.spv", "little_spv", struct.pack("<1024I", *words), struct.pack("=1024I", *words)),
        ("BIG.SPV", "BIG_SPV", struct.pack(">1024I", *words), struct.pack("=1024I", *words)),
    ]
    for file, _, content, _ in cases:
        user.write(file, content)
    user.write("main.cpp", printer(*(name for _, name, _, _ in cases)))
    files = " ".join(f"[[{file}]]" for file, *_ in cases)
    warnings = "add_compile_options(-Wall -Wextra -Wpedantic -Wconversion)"
    user.project(FIND_PACKAGE, warnings, APP, f"clef_embed_kernels(app {files})")
    user.configure("-DCMAKE_CXX_COMPILER=clang++")
    assert printed(user) == [content if expected is same else expected for _, _, content, expected in cases]


@pytest.mark.parametrize("generator", ["Ninja", "Unix Makefiles"])
def test_the_program_follows_its_files(user_of_package, generator):
    user = user_of_package
    require("make")

    def project(*lines):
        user.project(FIND_PACKAGE, APP, "add_subdirectory(other)", *lines)

    for name in ("a.cl", "b/a.cl", "other/a.cl", "other/made.in"):
        user.write(name, name)
    user.write(
        "other/CMakeLists.txt",
        """add_custom_command(OUTPUT made.cl DEPENDS made.in
                              COMMAND ${CMAKE_COMMAND} -E copy ${CMAKE_CURRENT_SOURCE_DIR}/made.in made.cl)
           clef_embed_kernels(app made.cl)
           clef_embed_kernels(app a.cl PREFIX other_)""",
    )
    user.write("main.cpp", printer("a_cl", "other_a_cl", "made_cl"))
    project("clef_embed_kernels(app a.cl ./a.cl)", "clef_embed_kernels(app ${PROJECT_SOURCE_DIR}/a.cl)")
    user.configure("-G", generator)
    assert printed(user) == [b"a.cl", b"other/a.cl", b"other/made.in"]

    rewrite(user, "other/a.cl", "edited")
    rewrite(user, "other/made.in", "made again")
    project("clef_embed_kernels(app b/a.cl)")
    assert printed(user) == [b"b/a.cl", b"edited", b"made again"]

    user.configure()
    assert not {"Embedding", "Building"} & set(user.build().split())

    project()
    assert "clef/embedded/a_cl.hpp" in user.refusal("cmake", "--build", "build")


@pytest.mark.parametrize("generator", ["Ninja", "Unix Makefiles"])
def test_the_program_follows_its_includes(user_of_package, generator):
    user = user_of_package
    require("make")
    user.write("k/a.cl", "#include <b.h>\n")
    user.write("first/unused.h", "")
    user.write("my headers/b.h", '#include "c.h"\nint b;')
    user.write("my headers/c.h", "int c;")
    # The program may supply these two itself, with Program::compile.
    user.write("old/old.cl", '#include "listed.h"\r\n#include "late.h"')
    user.write("old/listed.h", "int listed;")
    user.write("main.cpp", printer("a_cl", "old_cl"))
    calls = "clef_embed_kernels(app k/a.cl old/listed.h INCLUDE_DIRS first [[my headers]])"
    user.project(FIND_PACKAGE, APP, "clef_embed_kernels(app old/old.cl)", calls)
    user.configure("-G", generator)
    joined, old = printed(user)
    assert b'#line 1 "my headers/c.h"\nint c;\n' in joined
    assert old == b'#include "listed.h"\r\n#include "late.h"'

    rewrite(user, "my headers/c.h", "int edited;")
    rewrite(user, "old/late.h", "int late;")
    joined, old = printed(user)
    assert b"int edited;" in joined
    assert b'#include "listed.h"' in old
    assert b"int late;" in old
    assert not {"Embedding", "Building"} & set(user.build().split())

    (user.folder / "old/late.h").rename(user.folder / "old/renamed.h")
    rewrite(user, "old/old.cl", '#include "renamed.h"')
    assert b"int late;" in printed(user)[1]
    assert not {"Embedding", "Building"} & set(user.build().split())

    (user.folder / "my headers/c.h").unlink()
    said = user.refusal("cmake", "--build", "build")
    assert '"c.h", included at line 1 of "my headers/b.h", was not found in' in said
    assert 'my project/first"' in said


def test_a_long_string_and_many_comments_arrive_whole(user_of_package):
    user = user_of_package
    text = 'constant char font[] = "' + "\\x41" * 40_000 + '";\n' + "1, 2, 3, /* a row */\n" * 20_000
    user.write("table.cl", f'#include "empty.h"\n{text}')
    user.write("empty.h", "")
    user.write("main.cpp", printer("table_cl"))
    user.project(FIND_PACKAGE, APP, "clef_embed_kernels(app table.cl)")
    user.configure()
    assert printed(user)[0].endswith(text.encode())


@pytest.mark.slow
def test_a_cross_build_makes_the_tool_for_its_own_machine(user, installed):
    require("make", "x86_64-w64-mingw32-g++-posix")
    # A package for the target, among that system's own headers: neither they nor its tool suit this machine.
    sysroot = shutil.copytree(installed, user.home / "sysroot")
    (sysroot / "libexec/clef/clef-embed").write_bytes(b"MZ\0")
    (sysroot / "include/stdio.h").write_text("#error This header is the target's.\n")
    shutil.copytree("/usr/include/CL", sysroot / "include/CL")
    user.write("a.cl", '#include "b.h"')
    user.write("b.h", "int b;")
    targets = "add_library(kernels INTERFACE)\nadd_custom_target(app ALL)\nadd_dependencies(app kernels)"
    user.project(FIND_PACKAGE, targets, "clef_embed_kernels(kernels a.cl)")
    user.environment.update(CXX="x86_64-w64-mingw32-g++-posix", CXXFLAGS="-mwindows")
    toolchain = ROOT / "cmake/toolchains/mingw-w64.cmake"
    user.configure("-G", "Unix Makefiles", "--toolchain", toolchain, f"-DCMAKE_PREFIX_PATH={sysroot}")
    assert "Making clef-embed" in user.build()
    header = user.folder / "build/clef_embedded/kernels/clef/embedded/a_cl.hpp"
    assert "".join(f"\\x{byte:02x}" for byte in b"int b;") in header.read_text()
    assert not {"Making", "Embedding"} & set(user.build().split())


def test_libraries_that_use_one_name_keep_their_own_files(user_of_package):
    user = user_of_package
    include = "#include <clef/embedded/k_cl.hpp>\n#include <cstdio>\n"
    user.write("one/k.cl", "one")
    user.write("two/k.cl", "two")
    user.write("one.cpp", include + "void print() { std::puts(clef::embedded::k_cl.data()); }")
    user.write("main.cpp", include + "void print();\nint main() { print(); std::puts(clef::embedded::k_cl.data()); }")
    user.project(
        FIND_PACKAGE,
        APP,
        """add_library(one one.cpp)
           add_library(mine::one ALIAS one)
           target_link_libraries(one PRIVATE clef::clef)
           clef_embed_kernels(mine::one one/k.cl)
           add_library(two INTERFACE)
           clef_embed_kernels(two two/k.cl)
           target_link_libraries(app PRIVATE one two)""",
    )
    user.configure()
    user.build()
    assert user.run("build/app") == "one\ntwo\n"


@pytest.mark.parametrize(
    ("arguments", "messages"),
    [
        ("a.cl", ["must be a target, and 'a.cl' is not one"]),
        ("clef::clef a.cl", ["clef::clef is imported"]),
        ("kernels", ["no files were given"]),
        ("kernels a.cl PREFIX", ["PREFIX needs a value"]),
        ("kernels absent.cl", ["no such file", "my project/absent.cl"]),
        ("kernels b", ["is a folder"]),
        ("kernels default", ["needs an extension"]),
        ("kernels a.cl b/a.cl", ["both be clef::embedded::a_cl", "PREFIX", "project/a.cl", "project/b/a.cl"]),
        ("kernels a.cl b/A-.cl", ["both be clef::embedded::A_cl"]),
    ],
)
def test_a_bad_call_stops_configuring(user_of_package, arguments, messages):
    user = user_of_package
    for name in ("a.cl", "b/a.cl", "b/A-.cl", "default"):
        user.write(name, "")
    user.project(FIND_PACKAGE, "add_library(kernels INTERFACE)", f"clef_embed_kernels({arguments})", languages="NONE")
    said = user.refusal("cmake", "-B", "build")
    assert all(message in said for message in messages), said


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("k.spv", b"", "not binary SPIR-V"),
        ("k.spv", b"; SPIR-V\n; Version: 1.0\n", "not binary SPIR-V"),
        ("k.spv", spirv_kernel()[:21], "21 bytes are not a whole number"),
        ("k.cl", SAXPY_KERNEL.encode("utf-16"), "save it as UTF-8"),
        ("k.cl", SAXPY_KERNEL.encode("utf-16-le"), "holds a zero byte"),
        ("k.bin", spirv_kernel(), "must end in .spv"),
        ("k.cl", b'#include "absent.h"\nint a;\0int b;', "holds a zero byte"),
        ("k.cl", '#include "k.cl"', "may lack an include guard"),
    ],
    ids=[
        "empty",
        "assembly",
        "cut short",
        "UTF-16",
        "UTF-16 without a mark",
        "misnamed",
        "zero after include",
        "cycle",
    ],
)
def test_a_bad_file_stops_the_build(user_of_package, name, content, message):
    user = user_of_package
    user.write(name, content)
    targets = "add_library(kernels INTERFACE)\nadd_custom_target(app ALL)\nadd_dependencies(app kernels)"
    user.project(FIND_PACKAGE, targets, f"clef_embed_kernels(kernels {name})", languages="NONE")
    user.configure()
    said = user.refusal("cmake", "--build", "build")
    assert message in said
    assert f"my project/{name}" in said
