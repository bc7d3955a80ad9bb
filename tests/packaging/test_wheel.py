"""clefgen as a wheel, and the single header that it writes."""

import shutil
import sys
import sysconfig
import venv

import pytest
from consumer import SAXPY_OUTPUT, TOOLS, documented, saxpy

from clefgen.errors import InputError
from clefgen.single_header import find_header, paste_together, write_single_header


def test_the_wheel_alone_gives_a_working_clef(user):
    clef = user.check_out_clef()
    user.write("clef/registry/cl.xml", "Not ours to distribute.")
    user.environment["PATH"] = f"{TOOLS}:{user.environment['PATH']}"
    # It builds the wheel from the source archive. Isolation would only download the backend again.
    user.shell(f"{documented('Python package', 'sh').strip()} --no-isolation")
    shutil.rmtree(clef)
    assert "cl.xml" not in user.shell("tar --list --file dist/*.tar.gz")

    prefix = user.home / "venv"
    venv.create(prefix, symlinks=True)
    (wheel,) = (user.folder / "dist").glob("*.whl")
    pip = [sys.executable, "-m", "pip", "--python", prefix / "bin/python"]
    user.run(*pip, "install", "--no-deps", "--no-index", "--no-compile", wheel)
    # The dependencies are borrowed. tests/generator/test_install.py has pip find them.
    (packages,) = prefix.glob("lib/*/site-packages")
    (packages / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    user.environment["PATH"] = f"{prefix / 'bin'}:{user.environment['PATH']}"
    assert user.shell("clefgen include-dir").startswith(str(prefix))

    user.write("main.cpp", saxpy())
    user.shell(documented("Python package", "sh", 1))
    assert user.output_on_driver("app") == SAXPY_OUTPUT

    shutil.rmtree(user.folder / "generated")
    (user.folder / "app").unlink()
    user.write("main.cpp", saxpy('#include "clef.hpp"'))
    user.shell(documented("Single header", "sh"))
    assert user.output_on_driver("app") == SAXPY_OUTPUT


def test_single_headers_hold_what_was_named_and_can_be_mixed(user):
    user.environment["PATH"] = f"{TOOLS}:{user.environment['PATH']}"
    user.shell(documented("Single header", "sh", 1) + "clefgen single-header --all --out all.hpp")
    extras = (user.folder / "clef_extras.hpp").read_text()
    assert "#include <ostream>" in extras
    assert "#include <filesystem>" not in extras
    user.write(
        "main.cpp",
        """#include "clef_extras.hpp"
           using First = clef::CommandBuffer;
           #include "all.hpp"
           using Then = std::pair<clef::ProgramCache, clef::api::KhrSemaphore>;""",
    )
    user.shell("c++ -std=c++20 -Wall -Wextra -Wpedantic -fsyntax-only main.cpp")


HEADERS = {"clef/clef.hpp": "", "clef/ext/usm.hpp": "", "clef/detail/base/config.hpp": "", "api.json": ""}


@pytest.mark.parametrize("given", ["ext/usm", "ext/usm.hpp", "clef/ext/usm.hpp"])
def test_a_header_has_several_spellings(given):
    assert find_header(given, HEADERS) == "clef/ext/usm.hpp"


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ("usm.hpp", "did you mean clef/ext/usm.hpp"),
        ("detail/base/config.hpp", "no public header clef/detail/base/config.hpp"),
    ],
)
def test_an_unknown_header_is_refused(given, message):
    with pytest.raises(InputError, match=message):
        find_header(given, HEADERS)


def test_only_a_single_header_is_overwritten(tmp_path):
    path = tmp_path / "clef.hpp"
    for version in ("1.0", "2.0"):
        write_single_header(path, paste_together(HEADERS, [], version))
        assert f"Version {version}" in path.read_text()

    path.write_text("// mine")
    with pytest.raises(InputError, match="choose another with --out"):
        write_single_header(path, paste_together(HEADERS, [], "3.0"))
    assert path.read_text() == "// mine"
