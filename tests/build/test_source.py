"""load_source and clef_embed_kernels against a preprocessor, which must read their text as it reads the files."""

import os
import re
import resource
import subprocess

import pytest
from compiler import Compiler
from include_trees import INCLUDE_FOLDER, SOURCES, Tree, assert_preprocesses_alike

SEEDS = range(int(os.environ.get("CLEF_INCLUDE_SEEDS", "20")))


@pytest.fixture(scope="module")
def program(library, tmp_path_factory):
    return Compiler("g++").link("tests/build/join.cpp", tmp_path_factory.mktemp("join") / "join", library=library())


@pytest.fixture(scope="module")
def load_source(program):
    return lambda root, sources: subprocess.check_output([program, INCLUDE_FOLDER, *sources], cwd=root)


@pytest.fixture(scope="module")
def clef_embed_kernels(tmp_path_factory):
    """Runs the build step, and reads the text back from its header."""
    tool = Compiler("g++").link("tools/embed/main.cpp", tmp_path_factory.mktemp("embed") / "clef-embed")

    def embed(root, sources):
        (root / "all.cl").write_text("".join(f'#include "{source}"\n' for source in sources))
        subprocess.run([tool, root / "all.cl", root / "all.hpp", root, os.devnull, root / INCLUDE_FOLDER], check=True)
        return bytes.fromhex("".join(re.findall(r"\\x(..)", (root / "all.hpp").read_text())))

    return embed


@pytest.fixture(params=["load_source", "clef_embed_kernels"])
def join(request):
    return request.getfixturevalue(request.param)


def test_random_trees(join, tmp_path):
    for seed in SEEDS:
        root = tmp_path / str(seed)
        Tree(seed).write(root)
        assert_preprocesses_alike(root, SOURCES, join(root, SOURCES), seed)


@pytest.mark.parametrize(
    "text",
    [
        '#ifndef T\n#define T int\n#include "a.cl"\n#undef T\n#define T long\n#include "a.cl"\n#else\nT x;\n#endif',
        '#if L == 0\n#define L 1\n#include "a.cl"\n#elif L < 2\n#undef L\n#define L 2\n#include "a.cl"\n#endif\nL',
        '#if __has_include("b.h") && !__has_include(<b.h>)\n#include "b.h"\n#endif\n__LINE__',
        '#define HAS(x) __has_include(x)\n#define TOO(y) HAS(y)\n#if TOO("b.h") && !HAS(<b.h>)\nyes\n#endif\n__LINE__',
        '#define HAS_B __has_include("b.h")\n#define BOTH (HAS_B && defined __has_include)\n#if BOTH\nyes\n#endif',
        '_Pragma("once")\nonce __LINE__\n#include "a.cl"',
        '#undef G\n#pragma push_macro("G")\n#define G\n#pragma pop_macro("G")\n#ifndef G\n#include "b.h"\n#endif',
        '#line 70 "made.y"\n#include "b.h"\n__FILE__ __LINE__',
        '%:include "b.h"\nx # include "b.h"',
    ],
    ids=[
        "a template",
        "a counter",
        "has_include",
        "wrapped",
        "in a macro",
        "_Pragma",
        "pop_macro",
        "its own #line",
        "a digraph",
    ],
)
def test_rarer_forms(join, tmp_path, text):
    (tmp_path / INCLUDE_FOLDER).mkdir()
    (tmp_path / "a.cl").write_text(text)
    (tmp_path / "b.h").write_text("b")
    assert_preprocesses_alike(tmp_path, ["a.cl"], join(tmp_path, ["a.cl"]), 0)


@pytest.mark.parametrize(
    "header",
    [
        "#if !(defined G{0})\n#define G{0} G{0}\n{1}#endif",
        "#ifndef G{0}\n#define G{0}\n{1}#else\nagain\n#endif",
        "#ifdef _MSC_VER\n#pragma once\n#endif\n#ifndef G{0}\n#define G{0}\n{1}#endif\n#undef SPARE",
    ],
    ids=["brackets", "else", "other directives"],
)
def test_unusual_guards_spare_copies(join, tmp_path, header):
    count = 10
    (tmp_path / INCLUDE_FOLDER).mkdir()
    for i in range(count):
        earlier = "".join(f'#include "{j}.h"\n' for j in range(i))
        (tmp_path / f"{i}.h").write_text(header.format(i, f"{earlier}body{i}\n"))
    joined = join(tmp_path, [f"{count - 1}.h"])
    assert joined.count(b"body") < count**2
    assert_preprocesses_alike(tmp_path, [f"{count - 1}.h"], joined, 0)


@pytest.mark.slow
def test_too_many_directives_are_refused_in_bounded_memory(program, tmp_path):
    (tmp_path / "a.cl").write_text("#if A\n#endif\n" * ((60 << 20) // 13))
    done = subprocess.run(
        [program, ".", "a.cl"],
        cwd=tmp_path,
        capture_output=True,
        text=True,
        check=False,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (512 << 20, 512 << 20)),
    )
    assert '"a.cl" brings the text to more than 1000000 directives' in done.stderr
