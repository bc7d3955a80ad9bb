"""The ways in for a project that doesn't use CMake: include folders, pkg-config, an archive and a Debian package."""

import shutil

import pytest
from consumer import SAXPY_OUTPUT, VERSION, documented, require, saxpy


def test_two_include_folders(user):
    user.check_out_clef()
    user.write("main.cpp", saxpy())
    user.shell(documented("Two include folders", "sh"))
    assert user.output_on_driver("app") == SAXPY_OUTPUT


@pytest.mark.slow
def test_one_more_source_file(user):
    user.check_out_clef()
    user.write("main.cpp", saxpy())
    # The commands are the manual's, less the time that optimizing takes.
    user.shell(documented("Two include folders", "sh", 1).replace("-O2", "-O0"))
    assert user.output_on_driver("app") == SAXPY_OUTPUT


@pytest.mark.parametrize(("block", "module", "libraries"), [(0, "clef-compiled", ["-lclef"]), (1, "clef", [])])
def test_pkg_config_in_a_moved_prefix(user, installed, block, module, libraries):
    require("pkg-config")
    shutil.copytree(installed, user.home / ".local")
    user.write("main.cpp", saxpy())
    flags = user.shell(documented("pkg-config", "sh", block) + f"pkg-config --libs-only-l {module}")
    assert flags.split() == [*libraries, "-ldl", "-lpthread"]
    assert user.output_on_driver("app") == SAXPY_OUTPUT


@pytest.mark.slow
def test_packages_hold_the_install_and_clef_info(user, installed):
    require("dpkg-deb", "dpkg-shlibdeps", "file")
    user.check_out_clef()
    user.shell(documented("Packages", "sh"))
    build = user.folder / "clef-build"
    assert "-Werror" not in (build / "build.ninja").read_text()

    (deb,) = build.glob(f"libclef-dev_{VERSION}_*.deb")
    user.run("dpkg-deb", "--extract", deb, "deb")
    depends = user.run("dpkg-deb", "--field", deb, "Depends")
    assert "opencl-c-headers" in depends
    assert "libstdc++6" in depends
    archive = build / f"clef-{VERSION}-Linux.tar.gz"
    user.run("tar", "--extract", "--file", archive, "--one-top-level=archive", "--strip-components=1")

    def files(prefix):
        return {path.relative_to(prefix).as_posix() for path in prefix.rglob("*") if path.is_file()}

    for prefix in ("deb/usr", "archive"):
        assert files(user.folder / prefix) == files(installed) | {"bin/clef-info"}
    assert "Portable Computing Language" in user.output_on_driver("deb/usr/bin/clef-info")
