"""Writes a C++ file with a caller for every extension function in api.json.

What should arrive follows from the parameters' order and types. The model's own `passes` is what is being tested, so it
is never read.

Usage: write_extension_calls.py API_JSON OUTPUT
"""

import json
import sys
from pathlib import Path


def argument(type_, at):
    """The value to pass, and what the driver should get for it."""
    if type_ == "bool":
        return "flag", f"to_word(a{at})"
    if type_.startswith("List<"):
        return f"sample_list<{type_}>({at})", f"to_word(a{at}.data())"
    if type_.endswith("&"):
        return f"sample_properties<std::remove_cvref_t<{type_}>>()", f"to_word(a{at}.data())"
    return f"sample<{type_}>({at})", f"to_word(a{at})"


def caller(name, command):
    table, _, member = command["cpp"][0].rpartition("::")
    passed, expected = [], []
    yield f"static Outcome call_{name}(cl_platform_id platform, [[maybe_unused]] bool flag) {{"
    for at, parameter in enumerate(command["parameters"]):
        if "type" in parameter:
            value, arrives = argument(parameter["type"], at)
            yield f"const auto a{at} = {value};"
            passed.append(f"a{at}")
            expected.append(arrives)
        elif parameter["name"] != "errcode_ret":
            # In C, a count stands just before its list.
            expected.append(f"to_word(a{at + 1}.size())")
    call = f"{table}::load(platform).value().{member}({', '.join(passed)})"
    yield f"return outcome({{{', '.join(expected)}}}, {call});"
    yield "}"


def row(name, command):
    table = command["cpp"][0].rpartition("::")[0]
    return f'{{"{name}", {table}::advertised_as, {table}::revision.raw(), &call_{name}}},'


def source(api):
    commands = {
        name: symbol
        for name, symbol in api["symbols"].items()
        if symbol["kind"] == "command" and not any(origin in api["versions"] for origin in symbol["origins"])
    }
    yield '#include "proofs/extension_samples.hpp"'
    for extension in api["extensions"].values():
        if "table" in extension:
            yield f"#include <{extension['table']['header']}>"
    yield "namespace extension_calls {"
    yield "using namespace clef;"
    for name, command in commands.items():
        yield from caller(name, command)
    yield "const char* driver_path() { return CLEF_FAKE_DRIVER; }"
    yield "std::span<const Function> functions() {"
    yield "static const Function all[] = {"
    yield from (row(name, command) for name, command in commands.items())
    yield from ("};", "return all;", "}", "}")


if __name__ == "__main__":
    api_json, output = sys.argv[1:]
    Path(output).write_text("\n".join(source(json.loads(Path(api_json).read_text()))) + "\n")
