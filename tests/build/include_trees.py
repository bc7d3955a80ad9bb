"""Random trees of kernels and headers, and what a real preprocessor makes of them."""

import os
import random
import subprocess
from pathlib import Path

SOURCES = ["kernels/a.cl", "kernels/b.cl"]
INCLUDE_FOLDER = "shared headers"
CONDITIONS = ["ifdef A", "ifndef A", "if defined(B)", "if !defined B", "if 0", "if 1", "if N > 1", "if A || B"]
DECOYS = [
    '// #include "absent.h"',
    '/*\n#include "absent.h"\n*/',
    '// continued \\\n#include "absent.h"',
    '#define CONTINUED \\\n  "#include <absent.h>"',
    '#if 0\n#include "absent.h"\nit\'s skipped\n#endif',
    'const char* open = "/*", quote = \'"\', list[] = {"a;b]", "${x} @y@ \\\\"};',
]
SPELLINGS = ["#include {}", " # include{} // why", "/* a\nb */ #include /**/ {} /* c\nd */", "#include \\\n{}"]


class Tree:
    """Each line of code shows its own file and line. Headers may include each other in cycles."""

    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)
        folders = ["kernels", "kernels/sub", INCLUDE_FOLDER]
        self.headers = sorted({f"{self.random.choice(folders)}/h{self.random.randrange(5)}.h" for _ in range(6)})

    def write(self, root: Path) -> None:
        for index, name in enumerate([*self.headers, *SOURCES]):
            text = self.header(name, f"G{index}") if name in self.headers else self.block(name, 6)
            text = text.replace("\n", self.random.choice(["\n", "\r\n"]))
            path = root / name
            path.parent.mkdir(parents=True, exist_ok=True)
            # GCC's `#pragma once` takes two files with equal contents for one.
            path.write_bytes(f"{self.random.choice(['', chr(0xFEFF)])}{text} // {name}".encode())

    def header(self, name: str, guard: str) -> str:
        body = self.block(name, 4)
        # These spare fewer copies, so a tree with several would take long.
        if name == self.headers[0] and self.random.random() < 0.5:
            unusual = [
                f"#ifndef {guard}\n#define {guard}\n{body}\n#else\nagain __LINE__\n#endif",
                f"#ifdef {guard}\n#else\n#define {guard}\n{body}\n#endif",
                f"#undef SPARE\n#ifndef {guard}\n#define {guard} 2\n{body}\n#endif",
            ]
            return self.random.choice(unusual)
        return self.random.choice(
            [
                f"#ifndef {guard}\n#define {guard}\n{body}\n#endif",
                f"before __LINE__\n#if !defined({guard})\n#define {guard} 1\n{body}\n#endif\nafter __LINE__",
                f"#if !(defined {guard})\n#define {guard} {guard}\n{body}\n#endif",
                f"#pragma once\n{body}",
                f"#ifndef {guard}\n#define {guard}\n#ifdef B\n#pragma once\n#endif\n{body}\n#endif",
                "unguarded __FILE__ __LINE__",
            ]
        )

    def block(self, name: str, size: int) -> str:
        return "\n".join(f"{self.item(name, size)}\nat __FILE__ __LINE__" for _ in range(self.random.randint(1, size)))

    def item(self, name: str, size: int) -> str:
        choose = self.random.choice
        kind = self.random.random()
        if kind < 0.5:
            return choose(SPELLINGS).format(self.header_name(name))
        if kind < 0.75 and size > 1:
            starts = [choose(CONDITIONS), *choose([[], ["else"], ["elif N == 1", "else"], ["elifdef B"]])]
            return "".join(f"#{start}\n{self.block(name, size // 2)}\n" for start in starts) + "#endif"
        if kind < 0.86:
            return choose(
                [
                    "#undef A",
                    "#undef A\n#define A 1",
                    "#undef B\n#define B 1",
                    "#undef N\n#define N A",
                    "#undef N\n#define N 2",
                ]
            )
        if kind < 0.88 and name in SOURCES:
            return choose(["#undef G{}", "#undef G{0}\n#define G{0}"]).format(self.random.randrange(len(self.headers)))
        if kind < 0.89:
            return '#if N == 2 && A\n#include "absent.h"\n#endif'
        return choose(DECOYS)

    def header_name(self, includer: str) -> str:
        header = Path(self.random.choice(self.headers))
        if header.parent.name == INCLUDE_FOLDER:
            return self.random.choice(['"{}"', "<{}>"]).format(header.name)
        return f'"{os.path.relpath(header, Path(includer).parent)}"'


def preprocess(root: Path, text: bytes, *options: str) -> list[str] | str:
    """The tokens, with each path made normal; or the message, if it fails."""
    command = ["cpp", "-P", "-undef", "-nostdinc", *options]
    done = subprocess.run(command, cwd=root, input=text, capture_output=True, check=False)
    if done.returncode != 0:
        return done.stderr.decode()
    words = done.stdout.decode().replace(INCLUDE_FOLDER, "shared").split()
    return [str((root / word.strip('"')).resolve()) if word.endswith(('.h"', '.cl"')) else word for word in words]


def assert_preprocesses_alike(root: Path, sources: list[str], joined: bytes, seed: int) -> None:
    original = "".join(f'#include "{source}"\n' for source in sources).encode()
    for options in random.Random(seed).sample([[], ["-DA"], ["-DB", "-DN=1"], ["-DA", "-DB", "-DN=2"]], 2):
        expected = preprocess(root, original, "-I", INCLUDE_FOLDER, *options)
        found = preprocess(root, joined, *options)
        if isinstance(expected, str):
            assert "absent.h" in expected
            assert "'absent.h', included at line" in found, f"seed {seed} with {options}"
        else:
            assert found == expected, f"seed {seed} with {options}"
