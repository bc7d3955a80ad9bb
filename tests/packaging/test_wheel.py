"""clefgen as a wheel, and the single header that it writes."""

import re
from pathlib import Path

import pytest
from consumer import HEADERS, PUBLIC_HEADERS, ROOT, SAXPY_OUTPUT, documented, headers_in, saxpy

from clefgen.errors import InputError
from clefgen.single_header import find_header, paste_together, write_single_header


def test_the_wheel_alone_gives_a_working_clef(user_of_wheel, wheel):
    user = user_of_wheel
    user.write("main.cpp", saxpy())
    user.shell(documented("Python package", "sh", 1))
    assert user.output_on_driver("app") == SAXPY_OUTPUT

    include = Path(user.shell("clefgen include-dir").strip())
    assert include.is_relative_to(wheel)
    assert headers_in(include, user.folder / "generated") == HEADERS
    assert (include / "../src/clef.cpp").read_text() == (ROOT / "src/clef.cpp").read_text()


def test_the_wheel_holds_every_template_and_table(wheel):
    def files(package):
        return {path.relative_to(package) for path in package.rglob("*.*") if "__pycache__" not in path.parts}

    (package,) = wheel.glob("lib/*/site-packages/clefgen")
    assert files(ROOT / "generator/clefgen") <= files(package)


def test_the_wheel_audits_host_code_and_kernels(user_of_wheel):
    user_of_wheel.write("src/main.cpp", "#include <clef/clef.hpp>\nclef::Svm<int> shared{context, 4};\n")
    user_of_wheel.write("src/sum.cl", "kernel void sum(global int* x) { *x = work_group_reduce_add(1); }\n")
    audit = user_of_wheel.shell("clefgen audit --source src")
    assert re.search(r"SVM .*main\.cpp:2", audit)
    assert re.search(r"work-group functions .*sum\.cl:1", audit)


def test_typed_kernels_from_the_wheel_and_a_moved_prefix(user_of_wheel, installed):
    user = user_of_wheel
    user.typed_project(documented("find_package", "cmake"))
    user.configure(f"-DCMAKE_PREFIX_PATH={installed}")
    user.build()
    user.check_typed_program()


def test_typed_kernels_with_a_single_header(user_of_wheel):
    user = user_of_wheel
    user.copy_typed_example()
    user.write("main.cpp", '#include "clef.hpp"\n' + (user.folder / "main.cpp").read_text())
    user.shell(documented("Options", "sh", page="typed-kernels.md"))
    user.shell(documented("Single header", "sh").replace("single-header", "single-header kernel_set.hpp"))
    user.check_typed_program("app")


def test_single_headers_hold_what_was_named_and_can_be_mixed(user_of_wheel):
    user = user_of_wheel
    user.shell(documented("Single header", "sh", 1) + "clefgen single-header --all --out all.hpp")
    held = re.findall(r"^// Holds <(.+)>", (user.folder / "all.hpp").read_text(), re.MULTILINE)
    assert set(held) == PUBLIC_HEADERS
    extras = (user.folder / "clef_extras.hpp").read_text()
    assert "#include <ostream>" in extras
    assert "class ProgramCache" not in extras
    user.write(
        "main.cpp",
        """#include "clef_extras.hpp"
           using First = clef::CommandBuffer;
           #include "all.hpp"
           using Then = std::tuple<clef::ProgramCache, clef::Profiler, clef::api::KhrSemaphore>;""",
    )
    # A target that links the compiled library defines this for all its files.
    user.shell("c++ -std=c++20 -Wall -Wextra -Wpedantic -DCLEF_COMPILED -c main.cpp")
    assert " T " not in user.shell("nm main.o")


FEW_HEADERS = {"clef/clef.hpp": "", "clef/ext/usm.hpp": "", "clef/detail/base/config.hpp": "", "api.json": ""}


@pytest.mark.parametrize("given", ["ext/usm", "ext/usm.hpp", "clef/ext/usm.hpp"])
def test_a_header_has_several_spellings(given):
    assert find_header(given, FEW_HEADERS) == "clef/ext/usm.hpp"


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ("usm.hpp", "did you mean clef/ext/usm.hpp"),
        ("detail/base/config.hpp", "no public header clef/detail/base/config.hpp"),
    ],
)
def test_an_unknown_header_is_refused(given, message):
    with pytest.raises(InputError, match=message):
        find_header(given, FEW_HEADERS)


def test_only_a_single_header_is_overwritten(tmp_path):
    path = tmp_path / "clef.hpp"
    for version in ("1.0", "2.0"):
        write_single_header(path, paste_together(FEW_HEADERS, [], version))
        assert f"Version {version}" in path.read_text()

    path.write_text("// mine")
    with pytest.raises(InputError, match="choose another with --out"):
        write_single_header(path, paste_together(FEW_HEADERS, [], "3.0"))
    assert path.read_text() == "// mine"
