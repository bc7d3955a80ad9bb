"""Writes width_checks::run: write_width_checks.py API_JSON OUTPUT."""

import json
import re
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any


def checks(api: dict[str, Any]) -> Iterator[str]:
    """A statement for each such getter of a core object; `Sources` must have a member for each family."""
    core_families = {
        type_["cpp"]
        for type_ in api["types"].values()
        if type_["kind"] == "info" and api["symbols"][type_["command"]]["origins"][0].startswith("CL_VERSION")
    }
    for name, symbol in api["symbols"].items():
        match = symbol["kind"] == "query" and re.fullmatch(r"(size_t|cl_ulong)(\[3?\])?", symbol["returns"])
        if not match or "input" in symbol:
            continue
        for enumerator in symbol["cpp"]:
            _, family, getter = enumerator.split("::")
            if family in core_families:
                member = re.sub(r"(?<!^)([A-Z])", r"_\1", family).lower()
                size = f"sizeof({match[1]}) * {3 if match[2] else 1}"
                yield f"bytes = script(sources, {symbol['value']}, {size});"
                yield f'results.emplace_back("{name}", holds<{match[1]}>(sources.{member}.{getter}(), bytes));'


if __name__ == "__main__":
    lines = [
        '#include "fake/parts/width_checks.hpp"',
        "width_checks::Results width_checks::run(const Sources& sources) {",
        "Results results; fake::Bytes bytes;",
        *checks(json.loads(Path(sys.argv[1]).read_text(encoding="utf-8"))),
        "return results; }\n",
    ]
    Path(sys.argv[2]).write_text("\n".join(lines), encoding="utf-8")
