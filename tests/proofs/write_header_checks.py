"""Writes a C++ file that asserts api.json's values and types against the installed Khronos C headers.

Usage: write_header_checks.py API_JSON OUTPUT COMPILER KHRONOS_INCLUDE_DIR
"""

import json
import re
import subprocess
import sys
from collections import Counter
from pathlib import Path

PRELUDE = Path(__file__).resolve().with_name("c_headers.hpp")

RECORDED_COMMANDS = (
    *("BarrierWithWaitList", "CopyBuffer", "CopyBufferRect", "CopyBufferToImage", "CopyImage", "CopyImageToBuffer"),
    *("FillBuffer", "FillImage", "SVMMemcpy", "SVMMemFill"),
)

# Each entry excuses one symbol, and only while the headers hold the text of its older definition.
OLDER_DEFINITIONS = {
    # cl_khr_command_buffer 0.9.5 put a `properties` parameter after the queue.
    **{f"clCommand{name}KHR": r"command_queue, (?!const cl_command_properties_khr)" for name in RECORDED_COMMANDS},
    # cl_khr_command_buffer_mutable_dispatch chained its structs, from a base struct of type 0; now it takes arrays.
    "clUpdateMutableCommandsKHR": r"cl_mutable_base_config_khr",
    "cl_mutable_dispatch_config_khr": r"const void ?\* ?next;",
    "CL_STRUCTURE_TYPE_MUTABLE_DISPATCH_CONFIG_KHR": r"^1$",
}


class Headers:
    """What the headers declare, after preprocessing: C++ can't ask whether a typedef or a function exists."""

    def __init__(self, compiler, include_dir):
        command = [compiler, "-std=c++20", "-x", "c++", "-E", "-P", "-dD", "-isystem", include_dir, "-"]
        text = subprocess.run(
            command, input=f'#include "{PRELUDE}"', check=True, stdout=subprocess.PIPE, text=True
        ).stdout
        self.macros = dict(re.findall(r"^#define (\w+) (.*)", text, re.MULTILINE))
        code = re.sub(r"^#.*", "", text, flags=re.MULTILINE)
        self.names = set(re.findall(r"\w+", code))
        self.code = " ".join(code.split())

    def definition(self, name):
        """A macro's value, a function's parameters or a struct's members."""
        if name in self.macros:
            return self.macros[name]
        found = re.search(rf"\b{name} ?\(([^;]*);|\{{([^{{}}]*)\}} ?{name};", self.code)
        return (found[1] or found[2]) if found else ""

    def is_older(self, name):
        return name in OLDER_DEFINITIONS and re.search(OLDER_DEFINITIONS[name], self.definition(name))


def symbol_checks(name, symbol):
    if symbol["kind"] == "command":
        yield "functions", f"std::is_same_v<clef::detail::c::{symbol['entry']}::Type, decltype(&{name})>"
    elif symbol["kind"] != "excluded":
        for cpp in symbol["cpp"]:
            if not is_setter(cpp, symbol):
                yield "values", f"same_value({cpp}, {name})"


def is_setter(cpp, symbol):
    """A property is listed twice: as `List::name`, which is a function, and as `ListKey::name`."""
    scope, _, member = cpp.rpartition("::")
    return f"{scope}Key::{member}" in symbol["cpp"]


def type_checks(name, type_):
    kind, cpp = type_["kind"], f"clef::{type_.get('cpp')}"
    if kind in ("enum", "flags", "info"):
        yield "widths", f"sizeof({cpp}) == sizeof({name})"
    elif kind == "properties":
        yield "widths", f"std::is_same_v<{cpp}::Word, {name}> && sizeof(clef::{type_['key']}) == sizeof({name})"
    elif kind == "struct":
        yield "structs", f"sizeof({cpp}) == sizeof({name}) && alignof({cpp}) == alignof({name})"
        for field in (field["name"] for field in type_["fields"]):
            same_size = f"sizeof({cpp}::{field}) == sizeof({name}::{field})"
            yield "members", f"offsetof({cpp}, {field}) == offsetof({name}, {field}) && {same_size}"


def with_aliases_resolved(types):
    """Older headers know a promoted type only by its extension's name."""
    by_cpp = {type_.get("cpp"): type_ for type_ in types.values()}
    for name, type_ in types.items():
        if type_["kind"] != "alias":
            yield name, type_
        elif type_["target"] in by_cpp:
            yield name, by_cpp[type_["target"]] | {"cpp": type_["cpp"]}


def source(api, headers):
    subjects = [(name, symbol_checks(name, symbol)) for name, symbol in api["symbols"].items()]
    subjects += [(name, type_checks(name, type_)) for name, type_ in with_aliases_resolved(api["types"])]
    assertions, counts = [], Counter()
    for name, checks in subjects:
        if headers.is_older(name):
            counts["excused"] += 1
        elif name in headers.macros or name in headers.names:
            for kind, condition in checks:
                assertions.append(f'static_assert({condition}, "{name}");')
                counts[kind] += 1

    tables = [extension["table"]["header"] for extension in api["extensions"].values() if "table" in extension]
    includes = ["clef/api.hpp", "clef/info.hpp", "clef/properties.hpp", "clef/structs.hpp", *tables]
    return [
        '#include "proofs/c_headers.hpp"',
        '#include "proofs/header_checks.hpp"',
        *(f"#include <{header}>" for header in includes),
        "namespace header_checks {",
        *assertions,
        "Counts counts() {",
        "    Counts result;",
        *(f"    result.{kind} = {count};" for kind, count in counts.items()),
        "    return result;",
        "}",
        "}",
    ]


if __name__ == "__main__":
    api_json, output, compiler, include_dir = sys.argv[1:]
    lines = source(json.loads(Path(api_json).read_text()), Headers(compiler, include_dir))
    Path(output).write_text("\n".join(lines) + "\n")
