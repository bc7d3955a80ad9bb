"""Conan and vcpkg, offline. They must be installed first, so only `./dev test platforms packages` names this file."""

import json
import os
import shutil
from pathlib import Path

import pytest
from consumer import HEADERS, TOOLS, VERSION, documented, headers_in, require

TOOLCHAINS = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "clef/toolchains"
FIND_PACKAGE = f"find_package(clef {VERSION} EXACT REQUIRED)"

# What the example of typed kernels doesn't use. clef_add_module needs a newer CMake, so only its source is written.
OTHER_FUNCTIONS = """add_library(embedded OBJECT embedded.cpp)
target_link_libraries(embedded PRIVATE clef::header_only)
clef_embed_kernels(embedded kernels/particle.h)
get_property(folders GLOBAL PROPERTY _CLEF_HEADER_FOLDERS)
_clef_write_module(clef.cppm ${folders})"""

# ConanCenter's package has this target. The headers here are the system's, with a macro that tells them apart.
OPENCL_HEADERS = """
from conan import ConanFile
from conan.tools.files import copy, save

class Headers(ConanFile):
    name, version, package_type = "opencl-headers", "2023.12.14", "header-library"

    def package(self):
        copy(self, "*.h", "/usr/include/CL", f"{self.package_folder}/include/CL")
        save(self, f"{self.package_folder}/include/CL/cl.h", "#define FROM_CONAN\\n", append=True)

    def package_info(self):
        self.cpp_info.set_property("cmake_file_name", "OpenCLHeaders")
        self.cpp_info.set_property("cmake_target_name", "OpenCL::Headers")
"""


def use_tools(user, folder):
    user.environment["PATH"] = os.pathsep.join(map(str, [folder, user.environment["PATH"], TOOLS]))


def build_and_run_with(user, script):
    """Runs the script's first line with the checkout, and the others without it."""
    user.write("part/CMakeLists.txt", FIND_PACKAGE)
    user.typed_project(documented("find_package", "cmake"), "add_subdirectory(part)", OTHER_FUNCTIONS)
    user.write("embedded.cpp", "#include <clef/embedded/particle_h.hpp>\n#include <clef/platform.hpp>\n")
    install, build = script.split("\n", 1)
    user.shell(install)
    shutil.rmtree(user.folder / "clef")
    user.shell(build)
    user.check_typed_program()
    assert "#include <clef/profiler.hpp>" in (user.folder / "build/clef.cppm").read_text()


def check_pkg_config(user, folder):
    user.environment["PKG_CONFIG_PATH"] = str(folder)
    assert {"-DCLEF_COMPILED", "-lclef"} <= set(user.run("pkg-config", "--cflags", "--libs", "clef-compiled").split())
    assert "-DCLEF_COMPILED" not in user.run("pkg-config", "--cflags", "clef")
    assert user.run("pkg-config", "--modversion", "clef").strip() == VERSION
    assert {"-ldl", "-lpthread"} <= set(user.run("pkg-config", "--libs", "clef").split())
    return Path(user.run("pkg-config", "--variable=includedir", "clef").strip())


@pytest.fixture
def conan_user(user):
    require(TOOLCHAINS / "conan/bin/conan")
    use_tools(user, TOOLCHAINS / "conan/bin")
    user.environment["CONAN_HOME"] = str(user.home / "conan")
    user.check_out_clef()
    user.run("conan", "profile", "detect")
    return user


def conan_script(options=""):
    script = documented("Conan", "sh")
    for command in ("conan create", "conan install"):
        script = script.replace(command, f"{command} --no-remote {options}")
    return script


def test_conan(conan_user):
    user = conan_user
    build_and_run_with(user, conan_script())
    user.shell(f"conan install --no-remote --requires=clef/{VERSION} -g PkgConfigDeps --output-folder=pc")
    assert headers_in(check_pkg_config(user, user.folder / "pc")) == HEADERS


def test_conan_provides_the_khronos_headers(conan_user):
    user = conan_user
    for_windows = ["conan", "graph", "info", "--no-remote", "clef", "-s", "os=Windows"]
    assert "opencl-headers/[>=2020]" in user.refusal(*for_windows)

    user.write("khronos/conanfile.py", OPENCL_HEADERS)
    user.run("conan", "create", "--no-remote", "khronos")
    user.project(FIND_PACKAGE, documented("CMake", "cmake"))
    user.write("main.cpp", "#include <clef/version.hpp>\nint main() { FROM_CONAN return clef::Version{}.raw() != 0; }")
    user.shell(conan_script("-o 'clef/*:with_opencl_headers=True'"))
    user.run("build/app")


@pytest.fixture
def vcpkg_user(user):
    require(TOOLCHAINS / "vcpkg/bin/vcpkg")
    # vcpkg builds and installs under its root, so each test has its own.
    root, shared = user.home / "vcpkg", TOOLCHAINS / "vcpkg/share/vcpkg"
    shutil.copytree(shared, root, ignore=lambda folder, _: ["ports", "versions"] if Path(folder) == shared else [])
    (root / "ports").symlink_to(shared / "ports")
    shutil.copy(TOOLCHAINS / "vcpkg/bin/vcpkg", root)
    use_tools(user, root)
    user.environment.update(VCPKG_ROOT=str(root), VCPKG_FORCE_SYSTEM_BINARIES="1", VCPKG_DISABLE_METRICS="1")
    user.check_out_clef()
    return user


def test_vcpkg(vcpkg_user):
    user = vcpkg_user
    build_and_run_with(user, documented("vcpkg", "sh").replace("vcpkg install", "vcpkg install --no-downloads"))
    assert headers_in(check_pkg_config(user, user.home / "vcpkg/installed/x64-linux/lib/pkgconfig")) == HEADERS


def test_vcpkg_reads_a_manifest_and_takes_the_owners_licence(vcpkg_user):
    user = vcpkg_user
    user.write("clef/LICENSE", "The owner's choice.\n")
    user.write("vcpkg.json", json.dumps({"dependencies": ["clef"]}))
    user.project(FIND_PACKAGE)
    toolchain = user.home / "vcpkg/scripts/buildsystems/vcpkg.cmake"
    user.configure(
        "--toolchain", toolchain, "-DVCPKG_OVERLAY_PORTS=clef/ports", "-DVCPKG_INSTALL_OPTIONS=--no-downloads"
    )
    assert (user.folder / "build/vcpkg_installed/x64-linux/share/clef/copyright").read_text() == "The owner's choice.\n"


@pytest.mark.parametrize(("triplet", "provided"), [("x64-linux", False), ("x64-windows", True), ("arm64-osx", True)])
def test_vcpkg_provides_the_khronos_headers(vcpkg_user, triplet, provided):
    done = vcpkg_user.attempt("vcpkg", "depend-info", f"clef:{triplet}", "--overlay-ports=clef/ports")
    assert done.returncode == 0, done.stdout + done.stderr
    assert ("opencl" in done.stdout + done.stderr) == provided
