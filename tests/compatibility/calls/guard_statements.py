"""Usage: guard_statements.py PROGRAM_FOLDER OUTPUT_FOLDER

Copies the frozen program with a `try` around each statement that is only a call. Some of its calls are refused
whatever their arguments, such as a copy of a buffer into a part of itself, and the statements after them must run too.
"""

import re
import sys
from pathlib import Path

CALL = re.compile(r"^    (?:gives<|\w+\.\w|\w+ << ).*?;$", re.MULTILINE | re.DOTALL)


def guarded(path: Path) -> str:
    source = path.read_text()

    def guard(call: re.Match[str]) -> str:
        line = source.count("\n", 0, call.start()) + 1
        note = f'frozen_calls::note_error("{path.name}:{line}", thrown);'
        return f"try {{{call[0]} }} catch (const clef::Error& thrown) {{ {note} }}"

    return f'#line 1 "{path.as_posix()}"\n{CALL.sub(guard, source)}'


def main() -> None:
    program, output = map(Path, sys.argv[1:])
    output.mkdir(parents=True, exist_ok=True)
    for path in program.iterdir():
        (output / path.name).write_text(guarded(path))


if __name__ == "__main__":
    main()
