"""Each header stands alone, and <clef/clef.hpp> suits every configuration that Clef promises."""

import functools
from pathlib import Path

import pytest
from compiler import COMPILED, ROOT, WARNINGS, Compiler, public_headers
from include_graph import IncludeGraph

EMPTY = "tests/build/empty.cpp"
SAXPY = "benchmarks/compile/saxpy_clef.cpp"
GRAPH = IncludeGraph(ROOT)
PUBLIC_HEADERS = public_headers()
# Both ways are checked, each by one compiler: the bodies may lack an include, or make up for one that a header lacks.
WAY = {"g++": (COMPILED,), "clang++": ()}
OPENINGS = {header: GRAPH.openings(header) for header in PUBLIC_HEADERS}
# Precompiling a header costs about as much as compiling it three times.
FEWEST_USERS_TO_PRECOMPILE = 4
SLOW_STANDARD_HEADERS = {"chrono", "filesystem", "functional", "iostream", "memory", "mutex", "ranges"}


def shared_openings() -> dict[str, str]:
    """For each header that has one, the largest opening that enough others share to be worth precompiling."""
    chosen: dict[str, str] = {}
    candidates = sorted({opening for openings in OPENINGS.values() for opening in openings})
    for opening in sorted(candidates, key=lambda file: -len(GRAPH.reached_from(file))):
        users = [header for header in PUBLIC_HEADERS if header not in chosen and opening in OPENINGS[header]]
        if len(users) >= FEWEST_USERS_TO_PRECOMPILE:
            chosen |= dict.fromkeys(users, opening)
    return chosen


SHARED_OPENINGS = shared_openings()


@pytest.fixture(scope="session")
def precompile(tmp_path_factory: pytest.TempPathFactory):
    @functools.cache
    def make(compiler: Compiler, opening: str) -> str:
        header = tmp_path_factory.mktemp("precompiled") / "common.hpp"
        header.write_text(f"#include <clef/{opening}>\n")
        compiler.run(*WARNINGS, *WAY[compiler.program], "-x", "c++-header", str(header), "-o", f"{header}.gch")
        return str(header)

    return make


@pytest.mark.parametrize("header", PUBLIC_HEADERS)
def test_header_compiles_alone(compiler: Compiler, precompile, header: str) -> None:
    # Only what the header itself starts with is precompiled, so nothing makes up for an include that it lacks.
    opening = SHARED_OPENINGS.get(header)
    precompiled = ("-include", precompile(compiler, opening)) if opening else ()
    # Twice, to find a missing include guard.
    includes = ("-include", f"clef/{header}") * 2
    compiler.run(*WARNINGS, *WAY[compiler.program], *precompiled, *includes, "-fsyntax-only", "-c", EMPTY)


@pytest.mark.parametrize(
    ("code", "openings"),
    [
        ("// A comment.\n#pragma once\n\n#include <clef/b.hpp>\n#include <clef/back.hpp>", ["b.hpp", "c.hpp"]),
        ("#pragma once\n#include <string>\n#include <clef/b.hpp>", []),
        ("#pragma once\nstd::string early;\n#include <clef/b.hpp>", []),
        ("#pragma once\n#include <clef/back.hpp>", []),
    ],
)
def test_an_opening_is_only_what_a_header_reads_first(tmp_path: Path, code: str, openings: list[str]) -> None:
    folder = tmp_path / "include/clef"
    folder.mkdir(parents=True)
    files = {"a": code, "b": "#include <clef/c.hpp>", "c": "#include <vector>", "back": "#include <clef/a.hpp>"}
    for name, text in files.items():
        (folder / f"{name}.hpp").write_text(text)
    assert IncludeGraph(tmp_path).openings("a.hpp") == openings


def test_with_the_library_the_main_header_avoids_the_slow_standard_headers(compiler: Compiler) -> None:
    included = {Path(word).name for word in compiler.run(COMPILED, "-M", "-include", "clef/clef.hpp", EMPTY).split()}
    assert "vector" in included
    assert not included & SLOW_STANDARD_HEADERS


@pytest.mark.parametrize("version", [100, 120, 220, 300])
def test_program_compiles_for_old_and_new_target_versions(compiler: Compiler, version: int) -> None:
    compiler.check_syntax(SAXPY, *WAY[compiler.program], f"-DCL_TARGET_OPENCL_VERSION={version}")


def test_program_compiles_without_exceptions(compiler: Compiler) -> None:
    compiler.check_syntax(SAXPY, "-fno-exceptions", *WAY[compiler.program])


def test_library_compiles_without_exceptions(compiler: Compiler) -> None:
    compiler.check_syntax("src/clef.cpp", "-fno-exceptions", "-fno-rtti")
