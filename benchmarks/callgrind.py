"""Runs a program that dumps one profile for each operation, labelled `operation|binding|repetitions`."""

import re
import subprocess
import tempfile
from collections import Counter, defaultdict
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Cost:
    """Of one repetition. `calls` has how often each function was called."""

    instructions: int
    calls: dict[str, float]

    def matching(self, pattern: str) -> dict[str, float]:
        return {name: count for name, count in self.calls.items() if re.fullmatch(pattern, name)}

    @property
    def driver_calls(self) -> dict[str, float]:
        return self.matching(r"cl[A-Z]\w+")

    @property
    def allocations(self) -> float:
        return sum(self.matching("malloc|calloc|realloc|memalign|aligned_alloc|posix_memalign").values())

    @property
    def string_queries(self) -> float:
        """Looking up a function by its name counts as one."""
        return sum(self.matching(r"idle_driver_text|clGetExtensionFunctionAddress\w*|dlsym(@.*)?").values())


def costs(program: Path, *arguments: str) -> dict[str, dict[str, Cost]]:
    """By operation, then by binding, in the program's order."""
    found: dict[str, dict[str, Cost]] = defaultdict(dict)
    with tempfile.TemporaryDirectory() as folder:
        options = ["--tool=callgrind", "--compress-strings=no", f"--callgrind-out-file={folder}/out", "--quiet"]
        subprocess.run(["valgrind", *options, program, *arguments], check=True)
        for dump in sorted(Path(folder).glob("out.*"), key=lambda path: int(path.suffix[1:])):
            text = dump.read_text()
            operation, binding, times = re.findall(r"Client Request: (.*)", text)[0].split("|")
            if binding in found[operation]:
                raise ValueError(f"two operations are called '{operation}'")
            instructions = int(re.findall(r"^(?:summary|totals): (\d+)", text, re.MULTILINE)[-1])
            calls: Counter[str] = Counter()
            # A function that is entered recursively gets a suffix such as '2.
            for name, count in re.findall(r"^cfn=(.*?)(?:'\d+)?\ncalls=([1-9]\d*)", text, re.MULTILINE):
                calls[name] += int(count)
            each = {name: count / int(times) for name, count in calls.items()}
            found[operation][binding] = Cost(instructions // int(times), each)
    return dict(found)


def table(heading: list[str], rows: list[list[str]]) -> str:
    return "\n".join(f"| {' | '.join(line)} |" for line in [heading, ["---"] * len(heading), *rows])
