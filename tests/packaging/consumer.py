"""A user's folder outside the checkout, in which the blocks of docs/install.md run as they are written."""

import os
import shutil
import subprocess
import sys
import sysconfig
import tomllib
import venv
from pathlib import Path

import pytest
from markdown_it import MarkdownIt

ROOT = Path(__file__).resolve().parents[2]
TOOLS = Path(sys.executable).parent
NEW_CMAKE = TOOLS / "cmake"
CLEFGEN = f"-DCLEF_CLEFGEN={TOOLS / 'clefgen'}"
VERSION = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["version"]
SAXPY_KERNEL = """kernel void saxpy(float a, global const float* x, global float* y) {
    size_t i = get_global_id(0);
    y[i] += a * x[i];
}
"""
SAXPY_OUTPUT = "5 7 9 "


def documented(heading: str, language: str, index: int = 0, page: str = "install.md") -> str:
    """A block of the manual."""
    tokens = MarkdownIt().parse((ROOT / "docs" / page).read_text())
    current, blocks = None, []
    for position, token in enumerate(tokens):
        if token.type == "heading_open":
            current = tokens[position + 1].content
        elif token.type == "fence" and (current, token.info) == (heading, language):
            blocks.append(token.content)
    return blocks[index]


def saxpy(
    preamble: str = "#include <clef/clef.hpp>",
    program: str = f'clef::Program program = clef::Program::build(context, R"({SAXPY_KERNEL})");',
    more: str = "",
) -> str:
    return f"""#include <iostream>
#include <vector>
{preamble}

int main() {{
    clef::Device device = clef::default_device();
    clef::Context context{{device}};
    clef::Queue queue{{context, device}};
    {program}
    clef::Kernel kernel = program.kernel("saxpy");
    const std::vector<float> host{{1, 2, 3}};
    clef::Buffer<float> x{{context, host}};
    clef::Buffer<float> y{{context, host.size()}};
    queue.fill(y, 3.0f);
    queue.launch(kernel, host.size(), 2.0f, x, y);
    for (const float value : queue.read(y)) {{
        std::cout << value << ' ';
    }}
    {more}
}}
"""


def headers_in(*folders: Path) -> set[str]:
    return {path.relative_to(folder).as_posix() for folder in folders for path in folder.glob("clef/**/*.hpp")}


HEADERS = headers_in(ROOT / "include", ROOT / "generated")
PUBLIC_HEADERS = {name for name in HEADERS if not name.startswith(("clef/detail/", "clef/impl/"))}


def require(*programs: object) -> None:
    for program in programs:
        if not shutil.which(str(program)):
            pytest.skip(f"{program} is not installed")


class Consumer:
    def __init__(self, home: Path) -> None:
        self.home = home
        self.folder = home / "my project"
        self.folder.mkdir()
        self.cmake: object = "cmake"
        self.environment = {**os.environ, "HOME": str(home), "CMAKE_GENERATOR": "Ninja"}
        # Drivers and their compiled kernels stay where they are.
        self.environment.setdefault("XDG_CACHE_HOME", str(Path.home() / ".cache"))
        self.environment.pop("CLEF_REGISTRY", None)
        # CMake would optimize each test's copy of the library, which takes twice as long.
        self.environment["CXXFLAGS"] = "-O0"

    def write(self, name: str, content: str | bytes) -> Path:
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def check_out_clef(self) -> Path:
        """Copies the working tree, without the tests, so that needing one of their files is a failure."""
        clef = self.folder / "clef"
        for name in ("cmake", "generated", "generator", "include", "kernels", "ports", "registry", "src", "tools"):
            shutil.copytree(ROOT / name, clef / name, ignore=shutil.ignore_patterns("__pycache__", "cl.xml"))
        for name in ("CMakeLists.txt", "README.md", "conanfile.py", "pyproject.toml"):
            shutil.copy(ROOT / name, clef)
        return clef

    def install_clef(self) -> Path:
        clef = self.check_out_clef()
        self.shell(documented("find_package", "sh"))
        shutil.rmtree(clef)
        shutil.rmtree(self.folder / "clef-build")
        return self.home / ".local"

    def install_wheel(self) -> None:
        clef, prefix = self.check_out_clef(), self.home / "venv"
        self.write("clef/registry/cl.xml", "Not ours to distribute.")
        self.use_programs_in(TOOLS)
        # It builds the wheel from the source archive. Isolation would only download the backend again.
        self.shell(f"{documented('Python package', 'sh').strip()} --no-isolation")
        shutil.rmtree(clef)
        assert "cl.xml" not in self.shell("tar --list --file dist/*.tar.gz")

        venv.create(prefix, symlinks=True)
        (wheel,) = (self.folder / "dist").glob("*.whl")
        pip = [sys.executable, "-m", "pip", "--python", prefix / "bin/python"]
        self.run(*pip, "install", "--no-deps", "--no-index", "--no-compile", wheel)
        # The dependencies are borrowed. tests/generator/test_install.py has pip find them.
        (packages,) = prefix.glob("lib/*/site-packages")
        (packages / "borrowed.pth").write_text(sysconfig.get_path("purelib"))

    def use_programs_in(self, folder: Path) -> None:
        self.environment["PATH"] = f"{folder}:{self.environment['PATH']}"

    def project(self, *parts: str, languages: str = "CXX", minimum: str = "3.21") -> None:
        start = [f"cmake_minimum_required(VERSION {minimum})", f"project(mine {languages})"]
        self.write("CMakeLists.txt", "\n".join([*start, *parts, ""]))

    def copy_typed_example(self) -> None:
        shutil.copytree(ROOT / "examples/typed_kernels", self.folder / "kernels")
        shutil.copy(ROOT / "examples/typed_kernels.cpp", self.folder / "main.cpp")

    def typed_project(self, *parts: str) -> None:
        """The example of typed kernels, built as the manual says, with `parts` as the way to Clef."""
        self.copy_typed_example()
        add = documented("Typed kernels", "cmake", page="typed-kernels.md")
        self.project(*parts, "add_executable(app main.cpp)", add)

    def check_typed_program(self, program: str = "build/app") -> None:
        assert self.output_on_driver(program).endswith(": correct\n")

    def attempt(self, *command: object) -> subprocess.CompletedProcess:
        return subprocess.run(
            list(map(str, command)), cwd=self.folder, env=self.environment, capture_output=True, text=True, check=False
        )

    def run(self, *command: object) -> str:
        """Gives standard output. A failure or a warning fails the test."""
        done = self.attempt(*command)
        assert done.returncode == 0, done.stdout + done.stderr
        assert "warning:" not in done.stdout + done.stderr, done.stdout + done.stderr
        assert "CMake Warning" not in done.stderr, done.stderr
        return done.stdout

    def refusal(self, *command: object) -> str:
        """What a failing command says, without CMake's line breaks."""
        done = self.attempt(*command)
        assert done.returncode != 0, done.stdout
        return " ".join((done.stdout + done.stderr).split())

    def shell(self, script: str) -> str:
        return self.run("bash", "-ec", script)

    def configure(self, *options: object) -> None:
        self.run(self.cmake, "-B", "build", *options)

    def build(self) -> str:
        return self.run(self.cmake, "--build", "build", "--parallel", "1")

    def output_on_driver(self, program: str, driver: str = "pocl") -> str:
        done = self.attempt(ROOT / "scripts/on-driver", driver, self.folder / program)
        if done.returncode == 77:
            pytest.skip(done.stderr.strip())
        assert done.returncode == 0, done.stderr
        return done.stdout
