"""Each core command has a home in the classes, or docs/guide.md says why it has none."""

import json
import re

from compiler import ROOT


def code_of(*patterns: str) -> str:
    """The headers' text without comments, in which a name proves nothing."""
    text = "\n".join(path.read_text() for pattern in patterns for path in ROOT.glob(pattern))
    return re.sub(r"//.*", "", text)


def entries_with_a_home() -> set[str]:
    called = re.findall(r"\bc::(\w+)", code_of("include/clef/*.hpp", "include/clef/detail/**/*.hpp"))
    asked = re.findall(r"using Command = c::(\w+)", code_of("generated/clef/detail/query_table.hpp"))
    counted = re.findall(r"using (?:Retain|Release) = c::(\w+)", code_of("generated/clef/detail/dispatch.hpp"))
    return {*called, *asked, *counted}


def commands_with_a_reason() -> set[str]:
    section = (ROOT / "docs/guide.md").read_text().split("## Commands that stay in `clef::api`")[1].split("\n## ")[0]
    return set(re.findall(r"^\| `(cl\w+)` \| \w.+\|$", section, re.MULTILINE))


def test_exactly_the_core_commands_without_a_home_have_a_reason() -> None:
    api = json.loads((ROOT / "generated/api.json").read_text())
    core = {
        name: symbol["entry"]
        for name, symbol in api["symbols"].items()
        if symbol["kind"] == "command" and api["versions"].keys() & symbol["origins"]
    }
    assert "clFinish" in core
    homes = entries_with_a_home()
    assert {name for name, entry in core.items() if entry not in homes} == commands_with_a_reason()
