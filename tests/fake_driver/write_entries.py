"""Writes the fake driver's entry points: write_entries.py API_JSON OUTPUT CL_ICD_H."""

import json
import re
import sys
from pathlib import Path
from typing import Any

Symbol = dict[str, Any]

PLATFORMS = range(5)


def since(symbol: Symbol) -> int:
    """120 for OpenCL 1.2, and 0 for what only an extension has."""
    matches = (re.fullmatch(r"CL_VERSION_(\d)_(\d)", origin) for origin in symbol.get("origins", ()))
    return min((int(match[1]) * 100 + int(match[2]) * 10 for match in matches if match), default=0)


def definition(name: str, command: Symbol, index: int, platform: str) -> str:
    # The installed C headers lack many extensions' types, so those functions take the types that carry them.
    is_core = since(command) != 0
    returns = command["returns" if is_core else "wire"]
    types = [parameter["c" if is_core else "wire"] for parameter in command["parameters"]]
    parameters = ", ".join(f"Is<{type_}> a{i}" for i, type_ in enumerate(types))
    words = ", ".join(f"fake::to_word(a{i})" for i in range(len(types)))
    return (
        f"{returns} CL_API_CALL {name}({parameters}) {{ const fake::Word words[] = {{{words or 0}}}; "
        f"return fake::from_word<{returns}>(fake::enter({index}, {platform}, words)); }}"
    )


def dispatch_order(header: str) -> list[str]:
    body = header[header.index("typedef struct _cl_icd_dispatch") :]
    names = re.findall(r"\b(cl[A-Z][A-Za-z0-9]+);", body[: body.index("} cl_icd_dispatch;")])
    # Newer headers declare a member in both branches of an #if.
    return list(dict.fromkeys(names))


def layout_checks(order: list[str]) -> list[str]:
    """Has the compiler confirm the order. On Windows no loader reads the table, and the header needs Direct3D's."""
    return [
        "#ifndef _WIN32",
        "#include <CL/cl_icd.h>",
        "#include <cstddef>",
        f"static_assert(sizeof(cl_icd_dispatch) == {len(order)} * sizeof(void*));",
        *(f"static_assert(offsetof(cl_icd_dispatch, {name}) == {i} * sizeof(void*));" for i, name in enumerate(order)),
        "#endif",
    ]


def source(symbols: dict[str, Symbol], icd_header: str) -> str:
    commands = {name: symbol for name, symbol in symbols.items() if symbol["kind"] == "command"}
    exported, internal, entries = [], [], []
    for index, (name, command) in enumerate(commands.items()):
        if since(command):
            exported.append("FAKE_EXPORT " + definition(name, command, index, "fake::shared_address"))
            # The exported name may resolve to the loader's function, which would call itself.
            names = [f"{name}_own" for _ in PLATFORMS]
            internal.append(definition(names[0], command, index, "fake::shared_address"))
        else:
            names = [f"{name}_{platform}" for platform in PLATFORMS]
            internal += [definition(names[platform], command, index, str(platform)) for platform in PLATFORMS]
        parameters = ", ".join(f'{{"{each["name"]}", "{each["c"]}"}}' for each in command["parameters"])
        internal.append(f"const fake::Parameter {name}_parameters[] = {{{parameters or '{}'}}};")
        function = f'"{name}", "{command["returns"]}", {since(command)}, {name}_parameters'
        addresses = ", ".join(f"reinterpret_cast<void*>(&{each})" for each in names)
        entries.append(f"{{{{{function}, {len(command['parameters'])}}}, {{{addresses}}}}},")
    queries = [symbol for symbol in symbols.values() if symbol["kind"] == "query" and since(symbol)]
    order = dispatch_order(icd_header)
    lines = [
        '#include "fake_driver/entries.hpp"',
        "#include <clef/detail/types/c_types.hpp>",
        f"static_assert(fake::platform_count == {len(PLATFORMS)});",
        "template <class T> using Is = T;",
        *exported,
        "namespace clef::detail { namespace {",
        *internal,
        "const fake::Entry all_entries[] = {",
        *entries,
        "}; } }",
        "std::span<const fake::Entry> fake::entries() { return clef::detail::all_entries; }",
        "std::span<const char* const> fake::dispatch_order() { static const char* const names[] = {",
        *(f'"{name}",' for name in order),
        "}; return names; }",
        "std::span<const fake::CoreQuery> fake::core_queries() { static const CoreQuery queries[] = {",
        *(f"{{{query['value']}, {since(query)}}}," for query in queries),
        "}; return queries; }",
        *layout_checks(order),
    ]
    return "\n".join(lines) + "\n"


if __name__ == "__main__":
    api, output, icd = map(Path, sys.argv[1:])
    model = json.loads(api.read_text(encoding="utf-8"))
    output.write_text(source(model["symbols"], icd.read_text(encoding="utf-8")), encoding="utf-8")
