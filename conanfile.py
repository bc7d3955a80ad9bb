"""Clef's recipe for Conan 2. docs/install.md shows its use."""

# The linters run without Conan, which replaces `settings` and `options` with objects of its own.
# mypy: allow-subclassing-any, disable-error-code="import-not-found, attr-defined"

import re
from pathlib import Path

from conan import ConanFile
from conan.tools.cmake import CMake, CMakeToolchain, cmake_layout
from conan.tools.files import copy, load, rm, rmdir

required_conan_version = ">=2.0"

CMAKE_FOLDER = "lib/cmake/clef"


class Clef(ConanFile):
    name = "clef"
    description = "OpenCL for C++20, generated from the Khronos registry"
    topics = ("opencl", "gpu")
    # Clef has no licence yet. Name it here, and put its text in ./LICENSE, which the package then takes.
    license = None

    package_type = "static-library"
    settings = ("os", "arch", "compiler", "build_type")
    options = {"with_opencl_headers": [True, False]}  # noqa: RUF012
    exports_sources = ("CMakeLists.txt", "LICENSE", "cmake/*", "include/*", "generated/clef/*", "src/*", "tools/*")
    no_copy_source = True

    def set_version(self) -> None:
        header = load(self, Path(self.recipe_folder, "include/clef/library_version.hpp"))
        self.version = ".".join(re.findall(r"^#define \w+ (\d+)", header, re.MULTILINE))

    def config_options(self) -> None:
        # Linux distributions ship the Khronos headers beside the ICD loader. Other systems have none of their own.
        self.options.with_opencl_headers = self.settings.os != "Linux"

    def requirements(self) -> None:
        if self.options.with_opencl_headers:
            self.requires("opencl-headers/[>=2020]", transitive_headers=True)

    def layout(self) -> None:
        cmake_layout(self)

    def generate(self) -> None:
        toolchain = CMakeToolchain(self)
        toolchain.cache_variables.update(BUILD_TESTING=False, CLEF_BUILD_TOOLS=False)
        if self.options.with_opencl_headers:
            khronos = Path(self.dependencies["opencl-headers"].cpp_info.includedirs[0])
            toolchain.cache_variables["CLEF_OPENCL_INCLUDE_DIR"] = khronos.as_posix()
        toolchain.generate()

    def build(self) -> None:
        cmake = CMake(self)
        cmake.configure({"CMAKE_INSTALL_DATADIR": "share", "CMAKE_INSTALL_LIBEXECDIR": "libexec"})
        cmake.build()

    def package(self) -> None:
        CMake(self).install()

        # Conan writes its own CMake package and pkg-config files for each consumer.
        source, package = Path(self.source_folder), Path(self.package_folder)
        for pattern in ("clefConfig*", "clefTargets*"):
            rm(self, pattern, package / CMAKE_FOLDER)
        for folder in ("lib", "share"):
            rmdir(self, package / folder / "pkgconfig")
        copy(self, "ClefConan.cmake", source / "cmake", package / CMAKE_FOLDER)
        copy(self, "LICENSE", source, package / "licenses")

    def package_info(self) -> None:
        # Conan's own target, clef::clef, links both components.
        self.cpp_info.set_property("cmake_build_modules", [f"{CMAKE_FOLDER}/ClefConan.cmake"])

        headers = self.cpp_info.components["header_only"]
        headers.set_property("pkg_config_name", "clef")
        headers.bindirs, headers.libdirs = [], []
        if self.options.with_opencl_headers:
            headers.requires = ["opencl-headers::opencl-headers"]
        if self.settings.os in ("Linux", "FreeBSD"):
            headers.system_libs = ["dl", "pthread"]

        compiled = self.cpp_info.components["compiled"]
        compiled.bindirs, compiled.libs = [], ["clef"]
        compiled.defines, compiled.requires = ["CLEF_COMPILED"], ["header_only"]
