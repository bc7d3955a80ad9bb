"""Instructions, allocations and driver calls for each operation, from callgrind."""

import re
import subprocess
import tempfile
from collections import defaultdict
from pathlib import Path


def report(program: Path) -> str:
    rows: dict[str, dict[str, str]] = defaultdict(dict)
    with tempfile.TemporaryDirectory() as folder:
        options = ["--tool=callgrind", "--compress-strings=no", f"--callgrind-out-file={folder}/out", "--quiet"]
        subprocess.run(["valgrind", *options, program], check=True)
        for dump in sorted(Path(folder).glob("out.*"), key=lambda path: int(path.suffix[1:])):
            text = dump.read_text()
            operation, binding, times, driver_calls = re.findall(r"Client Request: (.*)", text)[0].split("|")
            instructions = int(re.findall(r"^(?:summary|totals): (\d+)", text, re.MULTILINE)[-1])
            allocations = sum(map(int, re.findall(r"^cfn=malloc\ncalls=(\d+)", text, re.MULTILINE)))
            rows[operation][binding] = f"{instructions // int(times)} / {allocations // int(times)} / {driver_calls}"
    bindings = list(next(iter(rows.values())))
    lines = [["Instructions / allocations / driver calls", *bindings], ["---"] * (len(bindings) + 1)]
    lines += [[operation, *(row.get(binding, "") for binding in bindings)] for operation, row in rows.items()]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)
