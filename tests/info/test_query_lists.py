"""<clef/reflect.hpp> compiles a list only when it is used, so the other tests leave most of them untried."""

import json
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


def test_every_family_compiles_without_exceptions_and_lists_all_its_queries() -> None:
    api = json.loads((ROOT / "generated/api.json").read_text())
    queries = [symbol for symbol in api["symbols"].values() if symbol["kind"] == "query"]
    lines = ["#include <clef/format.hpp>", "#include <clef/reflect.hpp>"]
    lines += [f"#include <{e['table']['header']}>" for e in api["extensions"].values() if "table" in e]
    lines += ["#include <clef/views.hpp>"]
    for family in (declared for declared in api["types"].values() if declared["kind"] == "info"):
        name = f"clef::{family['cpp']}"
        count = sum(any(cpp.startswith(f"{name}::") for cpp in query["cpp"]) for query in queries)
        lines.append(f"static_assert(clef::detail::QueryList<{name}>::rows.size() >= {count});")
        if view := family.get("view", {}).get("cpp"):
            lines.append(f'auto ask(const clef::{view}& view) {{ return clef::reflect::ask(view, ""); }}')
    flags = ["-Wall", "-Wextra", "-Wconversion", "-Werror", "-Wno-deprecated-declarations", "-fno-exceptions"]
    command = ["clang++", "-std=c++20", "-Iinclude", "-Igenerated", *flags, "-fsyntax-only", "-xc++", "-"]
    subprocess.run(command, cwd=ROOT, input="\n".join(lines), text=True, check=True)
