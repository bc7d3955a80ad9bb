"""`import clef;`"""

import re
import shutil

from consumer import NEW_CMAKE, PUBLIC_HEADERS, ROOT, SAXPY_OUTPUT, documented, require, saxpy

MODULE = "share/clef/clef.cppm"
IMPORT = documented("Module", "cpp")

# Operators, specializations in std and the opt-in headers are what a module most easily loses.
BEYOND_SAXPY = """
    std::cout << (clef::MemFlags::read_only | clef::MemFlags::use_host_ptr) << ' ' << clef::NDRange{4, 2} << ' ';
    std::cout << std::unordered_set<clef::Device>{device, device}.size() << ' ';
    std::cout << (clef::reflect::ask(device, "name")->text() == name_by_header(device)) << ' ';
    std::cout << clef::BufferPool{queue}.acquire<float>(6).size() << ' ';
    std::cout << clef::join_source({{"a.cl", "#include \\"b.h\\""}}, {{"b.h", "int b;"}}).empty() << ' ';
    std::cout << clef::Unaligned<int>{7}.get() << ' ';
    static_assert(std::is_class_v<clef::Profiler>);
    static_assert(std::is_class_v<clef::api::KhrSemaphore> && std::is_class_v<clef::CommandBuffer>);
    try {
        (void)program.kernel("absent");
    } catch (const clef::Error& error) {
        std::cout << error.code();
    }
"""


def test_cmake_builds_the_module_and_it_mixes_with_the_headers(user_of_package, installed):
    user = user_of_package
    require("clang++-19", "clang-scan-deps-19", NEW_CMAKE)
    user.cmake = NEW_CMAKE
    user.project(
        documented("find_package", "cmake"),
        "add_compile_options(-Wall -Wextra -Wpedantic)",
        documented("Module", "cmake"),
        "target_sources(app PRIVATE by_header.cpp)",
        minimum="3.28",
    )
    preamble = f"#include <unordered_set>\n{IMPORT}\nstd::string name_by_header(const clef::Device&);"
    user.write("main.cpp", saxpy(preamble, more=BEYOND_SAXPY))
    user.write(
        "by_header.cpp",
        "#include <clef/device.hpp>\nstd::string name_by_header(const clef::Device& device) { return device.name(); }",
    )
    user.configure("-DCMAKE_CXX_COMPILER=clang++-19")
    user.build()
    expected = "CL_MEM_READ_ONLY | CL_MEM_USE_HOST_PTR 4x2 1 1 6 0 7 CL_INVALID_KERNEL_NAME"
    assert user.output_on_driver("build/app") == SAXPY_OUTPUT + expected
    built = user.folder / "build/clef_module/clef_module/clef.cppm"
    assert sorted(built.read_text().splitlines()) == sorted((installed / MODULE).read_text().splitlines())


def test_the_module_builds_without_cmake(user, installed):
    require("clang++-19")
    shutil.copytree(installed, user.home / ".local")
    # The test above compiles the whole module, so one header is enough to try the commands.
    module = user.home / ".local" / MODULE
    module.write_text(re.sub(r"#include <clef/(?!detail/|platform).*", "", module.read_text()))
    user.write("main.cpp", IMPORT + "int main() { (void)clef::platforms(); }")
    user.shell(documented("Module", "sh"))
    user.run("./app")


def test_the_module_exports_every_public_header_and_nothing_that_they_include(installed):
    def includes(text):
        return set(re.findall(r"^\s*#\s*include <(.+?)>", text, re.MULTILINE))

    outside, inside = map(includes, (installed / MODULE).read_text().split("export module clef;"))
    headers = {
        path.relative_to(ROOT / folder).as_posix(): path.read_text()
        for folder in ("include", "generated")
        for path in (ROOT / folder).rglob("*.hpp")
    }
    assert inside == PUBLIC_HEADERS
    foreign = set().union(*(includes(text) for name, text in headers.items() if name not in outside)) - set(headers)
    assert foreign <= outside
