"""Writes a C++ file with a caller and a driver's implementation for every extension function in api.json.

What should arrive follows from the parameters' order and types. The model's own `passes` is what is being tested, so it
is never read.

Usage: write_extension_calls.py API_JSON OUTPUT
"""

import json
import sys
from pathlib import Path

CREATED = 99
"""The position whose sample a function returns."""


def is_status(command, position):
    return command["status"] == "parameter" and position == len(command["parameters"]) - 1


def implementation(name, command):
    parameters = list(enumerate(command["parameters"]))
    declared = ", ".join(f"std::type_identity_t<{parameter['wire']}> a{at}" for at, parameter in parameters)
    words = ", ".join(f"word(a{at})" for at, _ in parameters if not is_status(command, at))
    creates = command["status"] != "returned" and command["wire"] != "void"
    created = f"sample<{command['wire']}>({CREATED})"
    status = "0" if command["status"] == "none" else "driver.status"
    yield f"static {command['wire']} CL_API_CALL implement_{name}({declared}) {{"
    yield f'arrive("{name}", {{{words}}}, {f"word({created})" if creates else 0}, {status});'
    if command["status"] == "parameter":
        yield f"*a{len(parameters) - 1} = driver.status;"
    if command["wire"] != "void":
        yield f"return {created if creates else status};"
    yield "}"


def argument(type_, at):
    """The value to pass, and what the driver should get for it."""
    if type_ == "bool":
        return "flag", f"word(a{at})"
    if type_.startswith("List<"):
        return f"sample_list<{type_}>({at})", f"word(a{at}.data())"
    if type_.endswith("&"):
        return f"sample_properties<std::remove_cvref_t<{type_}>>()", f"word(a{at}.data())"
    return f"sample<{type_}>({at})", f"word(a{at})"


def caller(name, command):
    table, _, member = command["cpp"][0].rpartition("::")
    passed, expected = [], []
    yield f"static Call call_{name}(cl_platform_id platform, [[maybe_unused]] bool flag) {{"
    for at, parameter in enumerate(command["parameters"]):
        if "type" in parameter:
            value, arrives = argument(parameter["type"], at)
            yield f"const auto a{at} = {value};"
            passed.append(f"a{at}")
            expected.append(arrives)
        elif not is_status(command, at):
            # In C, a count stands just before its list.
            expected.append(f"word(a{at + 1}.size())")
    call = f"{table}::load(platform).value().{member}({', '.join(passed)})"
    yield f'return depart("{name}", {{{", ".join(expected)}}}, {call});'
    yield "}"


def row(name, command):
    table = command["cpp"][0].rpartition("::")[0]
    return (
        f'{{"{name}", {table}::advertised_as, {table}::revision.raw(),'
        f" reinterpret_cast<void*>(&implement_{name}), &call_{name}}},"
    )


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
        yield from implementation(name, command)
        yield from caller(name, command)
    yield "std::span<const Function> functions() {"
    yield "static const Function all[] = {"
    yield from (row(name, command) for name, command in commands.items())
    yield from ("};", "return all;", "}", "}")


if __name__ == "__main__":
    api_json, output = sys.argv[1:]
    Path(output).write_text("\n".join(source(json.loads(Path(api_json).read_text()))) + "\n")
