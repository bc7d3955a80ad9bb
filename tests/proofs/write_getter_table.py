"""Writes a C++ file that instantiates every getter in api.json and lists them by class.

Usage: write_getter_table.py API_JSON OUTPUT
"""

import json
import sys
from pathlib import Path

# These share cl_mem with Memory, so the handle doesn't tell their class.
MEMORY_KINDS = {"ImageInfo": "Image", "PipeInfo": "Pipe<int>"}


def class_of(family, api):
    if "view" in family:
        return family["view"]["cpp"]
    handle = api["symbols"][family["command"]]["parameters"][0]["c"]
    return MEMORY_KINDS.get(family["cpp"]) or api["types"][handle]["cpp"]


def shape_of(query, api):
    returns = query["returns"]
    if returns == "char[]" and query["type"] == "std::string":
        return "text"
    if returns.startswith("cl_bool"):
        return "boolean"
    if returns == "const char*[]":
        return "strings"
    if returns == "unsigned char*[]":
        return "binaries"
    if api["types"].get(returns.removesuffix("[]"), {}).get("kind") == "properties":
        return "terminated"
    return "array" if returns.endswith("[]") or returns == "void" else "fixed"


def row(name, query, enumerator, api):
    takes = query.get("input")
    kind = "none" if not takes else "number" if takes == "std::size_t" else "range"
    argument = f"sample_{kind}" if takes else ""
    getter = enumerator.rpartition("::")[2]
    size = (
        "sizeof(void*)"
        if query["type"].startswith("std::optional")
        else f"sizeof(clef::detail::AnswerOf<{enumerator}>)"
    )
    return (
        f'{{"{name}", {query["value"]}, Shape::{shape_of(query, api)}, Input::{kind},'
        f" [](const void* s) {{ return encode(static_cast<const Source*>(s)->{getter}({argument})); }},"
        f" [](const void* s) {{ return status_of(static_cast<const Source*>(s)->try_get<{enumerator}>({argument})); }},"
        f" {size}}},"
    )


def family_table(family, api):
    rows = [
        row(name, symbol, cpp, api)
        for name, symbol in api["symbols"].items()
        if symbol["kind"] == "query"
        for cpp in symbol["cpp"]
        if cpp.startswith(f"clef::{family['cpp']}::")
    ]
    source_class = f"clef::{class_of(family, api)}"
    return [
        f"if (source == typeid({source_class})) {{",
        f"using Source = {source_class};",
        "static constexpr Getter all[] = {",
        *rows,
        "};",
        "return all;",
        "}",
    ]


def source(api):
    families = [type_ for type_ in api["types"].values() if type_["kind"] == "info"]
    headers = [
        api["extensions"][origin]["table"]["header"]
        for family in families
        for origin in api["symbols"][family["command"]]["origins"]
        if "table" in api["extensions"].get(origin, {})
    ]
    return [
        '#include "proofs/encode.hpp"',
        *(f"#include <{header}>" for header in ["clef/clef.hpp", *headers]),
        "namespace getter_checks {",
        "std::span<const Getter> getters_of(const std::type_info& source) {",
        *(line for family in families for line in family_table(family, api)),
        "return {};",
        "}",
        "}",
    ]


if __name__ == "__main__":
    api_json, output = sys.argv[1:]
    Path(output).write_text("\n".join(source(json.loads(Path(api_json).read_text()))) + "\n")
