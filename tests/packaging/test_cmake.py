"""The three ways to clef::clef and clef::header_only, and what each leaves in the user's project."""

import json
import re
import shutil

import pytest
from consumer import CLEFGEN, HEADERS, ROOT, SAXPY_KERNEL, SAXPY_OUTPUT, VERSION, documented, headers_in, require, saxpy

APP = documented("CMake", "cmake")
FIND_PACKAGE = documented("find_package", "cmake")
HEADER_ONLY_APP = APP.replace("clef::clef", "clef::header_only")
ADD_SUBDIRECTORY = documented("add_subdirectory", "cmake")


def test_fetch_content_compiles_no_library_for_the_headers_alone(user):
    require("git")
    repository = user.check_out_clef().rename(user.home / "clef.git")
    git = ["git", "-C", repository, "-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    for command in (["init", "--initial-branch=main"], ["add", "."], ["commit", "--message=Clef"]):
        user.run(*git, *command)
    user.typed_project(documented("FetchContent", "cmake"))
    lists = user.folder / "CMakeLists.txt"
    lists.write_text(lists.read_text().replace("clef::clef", "clef::header_only"))
    user.configure(f"-Dclef_url={repository.as_uri()}", CLEFGEN)
    compiled = set(re.findall(r"Building CXX object (\S+)", user.build()))
    assert compiled == {"CMakeFiles/app.dir/main.cpp.o", "CMakeFiles/app.dir/clef_kernels/app/sim/app.sim.cpp.o"}
    user.check_typed_program()


def test_add_subdirectory_without_exceptions(user):
    user.check_out_clef()
    user.project(ADD_SUBDIRECTORY, APP, "clef_embed_kernels(app saxpy.cl)")
    user.write("saxpy.cl", SAXPY_KERNEL)
    user.write(
        "main.cpp",
        saxpy(
            "#include <clef/clef.hpp>\n#include <clef/embedded/saxpy_cl.hpp>",
            "clef::Program program = clef::Program::build(context, clef::embedded::saxpy_cl);",
        ),
    )
    user.configure("-DCMAKE_CXX_FLAGS=-O0 -fno-exceptions -fno-rtti")
    user.build()
    assert user.output_on_driver("build/app") == SAXPY_OUTPUT
    user.run("cmake", "--install", "build", "--prefix", "prefix")
    assert not (user.folder / "prefix").exists()


def test_the_package_gives_both_ways_with_and_without_exceptions(user_of_package):
    user = user_of_package
    user.write("main.cpp", saxpy())
    user.project(
        FIND_PACKAGE,
        APP,
        "target_compile_options(app PRIVATE -fno-exceptions)",
        HEADER_ONLY_APP.replace("app", "included"),
    )
    user.configure()
    user.build()
    assert user.output_on_driver("build/app") == user.output_on_driver("build/included") == SAXPY_OUTPUT
    commands = {target: user.shell(f"ninja -C build -t commands {target}") for target in ("app", "included")}
    for mark in ("-DCLEF_COMPILED", "libclef.a"):
        assert mark in commands["app"]
        assert mark not in commands["included"]


@pytest.mark.parametrize(
    ("option", "levels"),
    [
        ("-DCMAKE_BUILD_TYPE=", ["-O2"]),
        ("-DCMAKE_BUILD_TYPE=Debug", []),
        ("-DCMAKE_BUILD_TYPE=MinSizeRel", ["-Os"]),
        ("-DCMAKE_CXX_FLAGS=-O1", ["-O1"]),
    ],
)
def test_the_library_is_static_and_optimized_unless_the_user_chooses(user, option, levels):
    del user.environment["CXXFLAGS"]
    (user.folder / "clef").symlink_to(ROOT)
    user.project(ADD_SUBDIRECTORY)
    user.configure(option, "-DBUILD_SHARED_LIBS=ON")
    commands = user.shell("ninja -C build -t commands clef").split()
    assert [word for word in commands if word.startswith("-O")] == levels
    assert {"-fPIC", "clef/libclef.a"} <= set(commands)


def test_a_subproject_leaves_its_parent_as_it_was(user):
    def settings(*lines):
        user.project(*lines, "add_executable(other other.cpp)")
        user.configure()
        cache = (user.folder / "build/CMakeCache.txt").read_text()
        entries = set(re.findall(r"^(\w+):(?!INTERNAL)\w+=(.*)", cache, re.MULTILINE))
        return {entry for entry in entries if not entry[0].startswith("clef_")}, user.shell(
            "ninja -C build -t commands"
        )

    user.check_out_clef()
    user.write("other.cpp", "")
    cache_before, commands_before = settings()
    cache_after, commands_after = settings(ADD_SUBDIRECTORY)
    assert {name for name, _ in cache_before ^ cache_after} == {"CLEF_INSTALL", "CLEF_OPENCL_INCLUDE_DIR"}
    assert commands_after == commands_before


def test_without_tests_nothing_but_a_compiler_is_needed(user):
    user.check_out_clef()
    user.run("cmake", "-S", "clef", "-B", "build", "-DBUILD_TESTING=OFF", "-DCLEF_BUILD_TOOLS=OFF")
    assert not re.search(r"^_?(Python|Catch2)", (user.folder / "build/CMakeCache.txt").read_text(), re.MULTILINE)


@pytest.mark.slow
def test_a_library_installs_clef_beside_itself(user):
    clef = user.check_out_clef()
    user.project(documented("In a library that you install", "cmake"), "export(EXPORT solverTargets)")
    user.configure()
    user.build()
    user.run("cmake", "--install", "build", "--prefix", user.home / "prefix")
    shutil.rmtree(clef)
    shutil.rmtree(user.folder / "build")
    (user.home / "prefix/share/cmake/solver/solverConfig.cmake").write_text(
        "include(CMakeFindDependencyMacro)\nfind_dependency(clef)\n"
        "include(${CMAKE_CURRENT_LIST_DIR}/solverTargets.cmake)"
    )

    user.project("find_package(solver REQUIRED)", APP.replace("clef::clef", "solver"))
    user.write("main.cpp", "#include <clef/platform.hpp>\nint main() { (void)clef::platforms(); }")
    user.configure(f"-DCMAKE_PREFIX_PATH={user.home / 'prefix'}")
    user.build()
    user.run("build/app")


def test_the_install_holds_every_header_and_no_absolute_path(installed):
    assert headers_in(installed / "include") == HEADERS
    texts = [path for pattern in ("*.cmake", "*.pc", "*.cppm") for path in installed.rglob(pattern)]
    assert {"clefTargets.cmake", "clef-compiled.pc"} <= {path.name for path in texts}
    for path in texts:
        code = re.sub(r"^\s*#.*", "", path.read_text(), flags=re.MULTILINE)
        assert str(installed.parent) not in code, path
        assert "/usr/include" not in code, path


@pytest.mark.parametrize(
    ("wanted", "found"), [(f"{VERSION} EXACT", True), ("0.0.1", True), ("0.999", False), ("999", False)]
)
def test_versions(user_of_package, wanted, found):
    user_of_package.project(f"find_package(clef {wanted} QUIET)", 'message(STATUS "<${clef_FOUND}>")', languages="NONE")
    assert f"<{found:d}>" in user_of_package.run("cmake", "-B", "build")


def test_the_vcpkg_port_has_the_version():
    assert json.loads((ROOT / "ports/clef/vcpkg.json").read_text())["version"] == VERSION


@pytest.mark.parametrize("way_in", [FIND_PACKAGE, ADD_SUBDIRECTORY], ids=["package", "subproject"])
def test_the_target_links_what_glibc_kept_apart_before_2_34(user_of_package, way_in):
    user = user_of_package
    (user.folder / "clef").symlink_to(ROOT)
    user.write("main.cpp", "")
    user.project(way_in, APP)
    user.configure()
    assert {"-ldl", "-lpthread"} <= set(user.shell("ninja -C build -t commands").split())


@pytest.mark.parametrize("way_in", [FIND_PACKAGE, ADD_SUBDIRECTORY], ids=["package", "subproject"])
@pytest.mark.parametrize(
    "choice",
    [
        "set(CLEF_OPENCL_INCLUDE_DIR ${PROJECT_SOURCE_DIR}/khronos)",
        """add_library(Headers INTERFACE)
           add_library(OpenCL::Headers ALIAS Headers)
           target_include_directories(Headers INTERFACE khronos)""",
    ],
    ids=["variable", "target"],
)
def test_the_user_chooses_the_khronos_headers(user_of_package, way_in, choice):
    user = user_of_package
    (user.folder / "clef").symlink_to(ROOT)
    user.write("khronos/CL/cl.h", "int chosen_headers;")
    user.write("main.cpp", "#include <CL/cl.h>\nint main() { return chosen_headers; }")
    user.project("set(CLEF_INSTALL ON)", choice, way_in, HEADER_ONLY_APP)
    user.configure()
    user.run("cmake", "--build", "build", "--target", "app")


@pytest.mark.parametrize(
    ("option", "message"),
    [
        ("-DCMAKE_FIND_USE_CMAKE_SYSTEM_PATH=OFF", "CL/cl.h was not found. Install them"),
        ("-DCLEF_OPENCL_INCLUDE_DIR=/nowhere", "is /nowhere, which has no CL/cl.h"),
    ],
)
def test_without_the_khronos_headers_the_package_is_not_found(user_of_package, option, message):
    user_of_package.project(FIND_PACKAGE, languages="NONE")
    assert message in user_of_package.refusal("cmake", "-B", "build", option)

    user_of_package.project("find_package(clef QUIET)", "add_library(clef::clef INTERFACE IMPORTED)", languages="NONE")
    user_of_package.configure()
