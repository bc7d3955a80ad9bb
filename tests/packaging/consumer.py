"""A user's folder outside the checkout, in which the blocks of docs/install.md run as they are written."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from markdown_it import MarkdownIt

ROOT = Path(__file__).resolve().parents[2]
TOOLS = Path(sys.executable).parent
NEW_CMAKE = TOOLS / "cmake"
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

    def write(self, name: str, content: str | bytes) -> Path:
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def check_out_clef(self) -> Path:
        """Copies the working tree, without the tests, so that needing one of their files is a failure."""
        clef = self.folder / "clef"
        for name in ("cmake", "generated", "generator", "include", "registry", "tools"):
            shutil.copytree(ROOT / name, clef / name, ignore=shutil.ignore_patterns("__pycache__", "cl.xml"))
        for name in ("CMakeLists.txt", "README.md", "pyproject.toml"):
            shutil.copy(ROOT / name, clef)
        return clef

    def install_clef(self) -> Path:
        clef = self.check_out_clef()
        self.shell(documented("find_package", "sh"))
        shutil.rmtree(clef)
        shutil.rmtree(self.folder / "clef-build")
        return self.home / ".local"

    def project(self, *parts: str, languages: str = "CXX", minimum: str = "3.21") -> None:
        start = [f"cmake_minimum_required(VERSION {minimum})", f"project(mine {languages})"]
        self.write("CMakeLists.txt", "\n".join([*start, *parts, ""]))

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
