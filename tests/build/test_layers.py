"""A file includes only its own layer or a lower one, the folders show the layers, and each thing has one home."""

import re
from collections.abc import Iterator
from fnmatch import fnmatchcase
from pathlib import Path

import pytest
from compiler import INCLUDE_FOLDERS, ROOT
from include_graph import INCLUDE, IncludeGraph

# Lowest first: the parts, each of which is a folder under detail/ and impl/, and the public headers.
# Any other public header is a class's if clef.hpp reaches it, and else opt-in. Any other part is opt-in.
LAYERS = {
    "base": ("base", "library_version"),
    "types": (
        "types process quirks text",
        """error build_error result list loader field_types to_string geometry nd_range uninitialized
           constants enums flags info structs properties version""",
    ),
    "driver": ("driver", ""),
    "query": ("query", "getters"),
    "handles": ("handles callbacks extensions", "views api api/*"),
    "commands": ("memory program arguments split commands", ""),
    "classes": ("classes", "clef async"),
    "opt-in": ("", "format reflect reflect/* pinned pool staging program_cache source profiler sanitizer ext/*"),
}
RANK = {layer: rank for rank, layer in enumerate(LAYERS)}
BODIES = re.compile(r"#if CLEF_DEFINE_BODIES\n((?:#include <clef/impl/[^>]+>\n)+)#endif\s*\Z")
BANNED = {
    "a dummy template parameter": re.compile(r"[<,]\s*(?:class|typename)\s*=\s*void\s*[>,]"),
    "__OPTIMIZE__": re.compile(r"\b__OPTIMIZE(?:_SIZE)?__\b"),
}
# Extensions and their functions have a vendor in their names, as part of a longer word.
VENDOR = re.compile(r"\b(?:NVIDIA|PoCL|rusticl|llvmpipe|Oclgrind|AMD|clvk|clspv|Intel(?='s (?:\w+ )?runtime|\(R\)))\b")
# The last gives advice on what to install.
MAY_NAME_VENDORS = ("detail/quirks/*", "impl/quirks/*", "impl/process/library_search.hpp")


def part_of(file: str) -> str | None:
    top, *rest = file.split("/")
    return rest[0] if top in ("detail", "impl") and len(rest) > 1 else None


def layers_of(graph: IncludeGraph) -> dict[str, str]:
    """Leaves out the files that are in no layer."""
    core = graph.reached_from("clef.hpp")

    def layer_of(file: str) -> str:
        part = part_of(file)
        for layer, (parts, headers) in LAYERS.items():
            if part in parts.split() or any(fnmatchcase(file, f"{name}.hpp") for name in headers.split()):
                return layer
        return "classes" if file in core and not part else "opt-in"

    is_loose = re.compile(r"(detail|impl)/[^/]+$").match
    return {file: layer_of(file) for file in graph.code if file.endswith(".hpp") and not is_loose(file)}


def layer_faults(graph: IncludeGraph) -> Iterator[str]:
    layers = layers_of(graph)
    for file, includes in graph.includes.items():
        if file not in layers:
            yield f"{file} is in no layer"
            continue
        for other in includes:
            if other not in graph.code:
                yield f"{file} includes {other}, which does not exist"
            elif other in layers and RANK[layers[other]] > RANK[layers[file]]:
                yield f"{file} ({layers[file]}) includes {other} ({layers[other]}), from a higher layer"


def cycle_faults(graph: IncludeGraph) -> Iterator[str]:
    reached = {file: graph.reached_from(file) for file in graph.code}
    for file, includes in graph.includes.items():
        for other in includes:
            if file in reached.get(other, ()) and file <= other:
                yield f"{file} and {other} include each other"


def body_faults(graph: IncludeGraph) -> Iterator[str]:
    """A header includes bodies only at its end, and only where they are defined."""
    for file, code in graph.code.items():
        if not file.startswith("impl/"):
            for match in INCLUDE.finditer(BODIES.sub("", code)):
                if (graph.included_by(file, match) or "").startswith("impl/"):
                    yield f"{file} includes {match[2]} outside a last #if CLEF_DEFINE_BODIES"
        elif not any(file in includes for includes in graph.includes.values()):
            yield f"nothing includes {file}"


def banned_faults(graph: IncludeGraph) -> Iterator[str]:
    for file, code in graph.code.items():
        for what, pattern in BANNED.items():
            for match in pattern.finditer(code):
                line = code.count("\n", 0, match.start()) + 1
                yield f"{file}:{line} has {what}"


RULES = (layer_faults, cycle_faults, body_faults, banned_faults)


@pytest.fixture(scope="module")
def headers() -> IncludeGraph:
    graph = IncludeGraph(ROOT)
    assert {"clef.hpp", "getters.hpp"} <= graph.code.keys()
    return graph


@pytest.mark.parametrize("rule", RULES)
def test_the_headers_keep_the_rule(rule, headers: IncludeGraph) -> None:
    if faults := list(rule(headers)):
        pytest.fail("\n".join(faults), pytrace=False)


def test_the_library_has_every_body(headers: IncludeGraph) -> None:
    included = re.findall(r"#include <clef/(.+)>", (ROOT / "src/clef.cpp").read_text())
    reached = set().union(*map(headers.reached_from, included))
    assert {file for file in headers.code if file.startswith("impl/")} - reached == set()


def test_only_the_quirks_name_a_vendor() -> None:
    folder = ROOT / INCLUDE_FOLDERS[0] / "clef"
    naming = {
        path.relative_to(folder).as_posix(): found
        for path in folder.rglob("*.hpp")
        if (found := VENDOR.findall(path.read_text()))
    }
    assert "impl/quirks/table.hpp" in naming
    assert {
        file: found for file, found in naming.items() if not any(fnmatchcase(file, own) for own in MAY_NAME_VENDORS)
    } == {}


def including(*files: str) -> str:
    return "".join(f"#include <clef/{file}>\n" for file in files)


def bodies(*files: str) -> str:
    return f"#if CLEF_DEFINE_BODIES\n{including(*files)}#endif\n"


# It has a file in each layer, and the banned words in a comment.
SOUND_TREE = {
    "detail/base/config.hpp": "#include <vector>\n// No __OPTIMIZE__, and no template <class = void>.\n",
    "error.hpp": including("detail/base/config.hpp") + "template <class T = void> class Result;",
    "detail/driver/call.hpp": including("error.hpp") + "/*\n#include <clef/queue.hpp>\n*/",
    "detail/query/ask.hpp": including("detail/driver/call.hpp"),
    "generated:getters.hpp": including("detail/query/ask.hpp"),
    "detail/handles/handle.hpp": including("getters.hpp"),
    "detail/commands/sink.hpp": including("detail/handles/handle.hpp"),
    "event.hpp": including("detail/commands/sink.hpp"),
    "queue.hpp": including("event.hpp") + "class Queue;\n" + bodies("impl/classes/queue.hpp", "impl/commands/map.hpp"),
    "impl/classes/queue.hpp": including("event.hpp"),
    "impl/commands/map.hpp": "",
    "clef.hpp": including("queue.hpp"),
    "pool.hpp": including("clef.hpp", "detail/pool/store.hpp"),
    "detail/pool/store.hpp": including("error.hpp"),
}


def faults_after(root: Path, additions: dict[str, str]) -> list[str]:
    """Adds text to the end of the sound tree's files, or as new files."""
    for name in SOUND_TREE | additions:
        folder, _, file = name.rpartition(":")
        path = root / (folder or "include") / "clef" / file
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(SOUND_TREE.get(name, "") + additions.get(name, ""))
    graph = IncludeGraph(root)
    return [fault for rule in RULES for fault in rule(graph)]


def test_a_sound_tree_passes(tmp_path: Path) -> None:
    assert faults_after(tmp_path, {}) == []


@pytest.mark.parametrize(
    ("additions", "fault"),
    [
        ({"detail/base/text.hpp": including("error.hpp")}, "text.hpp (base) includes error.hpp (types)"),
        ({"generated:flags.hpp": including("detail/driver/call.hpp")}, "(types) includes detail/driver/call.hpp"),
        ({"detail/driver/table.hpp": '#include "../query/ask.hpp"'}, "(driver) includes detail/query/ask.hpp (query)"),
        ({"generated:api/khr_icd.hpp": including("event.hpp")}, "(handles) includes event.hpp (classes)"),
        ({"impl/commands/map.hpp": including("event.hpp")}, "map.hpp (commands) includes event.hpp (classes)"),
        ({"event.hpp": including("detail/pool/store.hpp")}, "(classes) includes detail/pool/store.hpp (opt-in)"),
        ({"clef.hpp": including("format.hpp"), "format.hpp": ""}, "clef.hpp (classes) includes format.hpp (opt-in)"),
        ({"async.hpp": including("extra.hpp"), "extra.hpp": ""}, "async.hpp (classes) includes extra.hpp (opt-in)"),
        ({"event.hpp": including("gone.hpp")}, "event.hpp includes gone.hpp, which does not exist"),
        ({"detail/loose.hpp": ""}, "detail/loose.hpp is in no layer"),
        ({"detail/base/table.inc": ""}, "detail/base/table.inc is in no layer"),
        ({"impl/classes/queue.hpp": including("queue.hpp")}, "impl/classes/queue.hpp and queue.hpp include each other"),
        ({"impl/classes/image.hpp": ""}, "nothing includes impl/classes/image.hpp"),
        ({"event.hpp": including("impl/commands/map.hpp")}, "outside a last #if CLEF_DEFINE_BODIES"),
        ({"event.hpp": bodies("impl/commands/map.hpp") + "class Event;"}, "outside a last #if CLEF_DEFINE_BODIES"),
        ({"event.hpp": "template <class = void>\nvoid wait();"}, "event.hpp:2 has a dummy template parameter"),
        ({"generated:getters.hpp": "template<class T, typename=void> T get();"}, "has a dummy template parameter"),
        ({"event.hpp": "#ifdef __OPTIMIZE__\n#endif"}, "event.hpp:2 has __OPTIMIZE__"),
    ],
)
def test_each_fault_is_found(tmp_path: Path, additions: dict[str, str], fault: str) -> None:
    (found,) = faults_after(tmp_path, additions)
    assert fault in found
