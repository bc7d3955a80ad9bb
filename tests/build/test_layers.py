"""A header includes only its own layer or a lower one, and the folders show the layers."""

import re
from collections.abc import Iterator
from fnmatch import fnmatchcase
from pathlib import Path

import pytest
from compiler import ROOT
from include_graph import INCLUDE, IncludeGraph

# Lowest first. Any other public header is a class's if clef.hpp reaches it, and else opt-in.
# Any other folder under detail/ is opt-in.
LAYERS = {
    "base": "detail/base/* library_version",
    "types": """detail/types/* error build_error result list loader field_types to_string geometry nd_range
                constants enums flags info structs properties version""",
    "driver": "detail/driver/*",
    "query": "detail/query/* getters",
    "object": "detail/object/* detail/launch/* views api api/*",
    "classes": "detail/impl/* clef async",
    "opt-in": "format reflect reflect/* pinned pool staging program_cache source profiler ext/*",
}
RANK = {layer: rank for rank, layer in enumerate(LAYERS)}
MOST_LOOSE_FILES = 3
BANNED = {
    "a dummy template parameter": re.compile(r"[<,]\s*(?:class|typename)\s*=\s*void\s*[>,]"),
    "__OPTIMIZE__": re.compile(r"\b__OPTIMIZE(?:_SIZE)?__\b"),
}


def is_loose(file: str) -> bool:
    return Path(file).parent == Path("detail")


def layers_of(graph: IncludeGraph) -> dict[str, str]:
    """Leaves out the files that are in no layer."""
    headers = [file for file in graph.code if file.endswith(".hpp")]
    core = graph.reached_from("clef.hpp")

    def layer_of(file: str) -> str:
        for layer, patterns in LAYERS.items():
            if any(fnmatchcase(file, f"{pattern}.hpp") for pattern in patterns.split()):
                return layer
        return "classes" if file in core and not file.startswith("detail/") else "opt-in"

    layers = {file: layer_of(file) for file in headers if not is_loose(file)}
    # A loose file has no folder to show its layer, so it is in the lowest one that uses it.
    users = sorted(layers, key=lambda file: RANK[layers[file]])
    for loose in filter(is_loose, headers):
        if user := next((file for file in users if loose in graph.reached_from(file)), None):
            layers[loose] = layers[user]
    return layers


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


def loose_faults(graph: IncludeGraph) -> Iterator[str]:
    loose = sorted(Path(file).name for file in graph.code if is_loose(file))
    if len(loose) > MOST_LOOSE_FILES:
        yield f"more than {MOST_LOOSE_FILES} files are loose in detail/: {' '.join(loose)}"


def ends_with(graph: IncludeGraph, header: str, body: str) -> bool:
    """Whether only other bodies follow the header's include of `body`."""
    code = graph.code[header]
    start = next(match for match in INCLUDE.finditer(code) if graph.included_by(header, match) == body)
    rest = code[start.end() :]
    later = (graph.included_by(header, match) or "" for match in INCLUDE.finditer(rest))
    return not INCLUDE.sub("", rest).strip() and all(file.startswith("detail/impl/") for file in later)


def body_faults(graph: IncludeGraph) -> Iterator[str]:
    """A body that has a public header's name belongs to that header. Any other belongs to the one that includes it."""
    for body in (file for file in graph.code if file.startswith("detail/impl/")):
        users = [file for file, includes in graph.includes.items() if body in includes]
        namesake = body.removeprefix("detail/impl/")
        if len(users) != 1:
            yield f"{body} must be included by one class's header, not by {' and '.join(users) or 'none'}"
        elif users[0].startswith("detail/") or users[0] == "clef.hpp":
            yield f"{body} is included by {users[0]}, which is no class's header"
        elif namesake in graph.code and users[0] != namesake:
            yield f"{body} is included by {users[0]}, but belongs to {namesake}"
        elif not ends_with(graph, users[0], body):
            yield f"{body} is included before the end of {users[0]}"


def banned_faults(graph: IncludeGraph) -> Iterator[str]:
    for file, code in graph.code.items():
        for what, pattern in BANNED.items():
            for match in pattern.finditer(code):
                line = code.count("\n", 0, match.start()) + 1
                yield f"{file}:{line} has {what}"


RULES = (layer_faults, loose_faults, body_faults, banned_faults)


@pytest.mark.parametrize("rule", RULES)
def test_the_headers_keep_the_rule(rule) -> None:
    graph = IncludeGraph(ROOT)
    assert {"clef.hpp", "getters.hpp"} <= graph.code.keys()
    if faults := list(rule(graph)):
        pytest.fail("\n".join(faults), pytrace=False)


def including(*files: str) -> str:
    return "".join(f"#include <clef/{file}>\n" for file in files)


# It has a file in each layer, as many loose files as allowed, and the banned words in a comment.
SOUND_TREE = {
    "detail/base/config.hpp": "#include <vector>\n// No __OPTIMIZE__, and no template <class = void>.\n",
    "error.hpp": including("detail/base/config.hpp", "detail/one.hpp") + "template <class T = void> class Result;",
    "detail/driver/call.hpp": including("error.hpp") + "/*\n#include <clef/queue.hpp>\n*/",
    "detail/query/ask.hpp": including("detail/driver/call.hpp"),
    "generated:getters.hpp": including("detail/query/ask.hpp"),
    "detail/object/handle.hpp": including("getters.hpp"),
    "event.hpp": including("detail/object/handle.hpp"),
    "queue.hpp": including("event.hpp") + "class Queue;\n" + including("detail/impl/queue.hpp", "detail/impl/map.hpp"),
    "detail/impl/queue.hpp": including("event.hpp"),
    "detail/impl/map.hpp": "",
    "clef.hpp": including("queue.hpp"),
    "pool.hpp": including("clef.hpp", "detail/pool/store.hpp", "detail/two.hpp"),
    "detail/pool/store.hpp": including("queue.hpp"),
    "detail/one.hpp": including("detail/base/config.hpp"),
    "detail/two.hpp": including("detail/three.hpp", "queue.hpp"),
    "generated:detail/three.hpp": "",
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
        ({"generated:getters.hpp": including("detail/object/handle.hpp")}, "(query) includes detail/object/handle"),
        ({"generated:api/khr_icd.hpp": including("event.hpp")}, "(object) includes event.hpp (classes)"),
        ({"event.hpp": including("detail/pool/store.hpp")}, "(classes) includes detail/pool/store.hpp (opt-in)"),
        ({"clef.hpp": including("format.hpp"), "format.hpp": ""}, "clef.hpp (classes) includes format.hpp (opt-in)"),
        ({"async.hpp": including("extra.hpp"), "extra.hpp": ""}, "async.hpp (classes) includes extra.hpp (opt-in)"),
        ({"detail/one.hpp": including("getters.hpp")}, "detail/one.hpp (types) includes getters.hpp (query)"),
        ({"event.hpp": including("gone.hpp")}, "event.hpp includes gone.hpp, which does not exist"),
        ({"pool.hpp": including("detail/four.hpp"), "detail/four.hpp": ""}, "more than 3 files are loose"),
        ({"detail/base/table.inc": ""}, "detail/base/table.inc is in no layer"),
        ({"detail/impl/image.hpp": ""}, "image.hpp must be included by one class's header, not by none"),
        ({"event.hpp": including("detail/impl/map.hpp")}, "not by event.hpp and queue.hpp"),
        ({"detail/impl/map.hpp": including("detail/impl/a.hpp"), "detail/impl/a.hpp": ""}, "no class's header"),
        ({"clef.hpp": including("detail/impl/a.hpp"), "detail/impl/a.hpp": ""}, "no class's header"),
        ({"queue.hpp": including("detail/impl/event.hpp"), "detail/impl/event.hpp": ""}, "belongs to event.hpp"),
        ({"event.hpp": including("detail/impl/a.hpp") + "class Event;", "detail/impl/a.hpp": ""}, "before the end"),
        ({"event.hpp": including("detail/impl/a.hpp", "error.hpp"), "detail/impl/a.hpp": ""}, "before the end"),
        ({"event.hpp": "template <class = void>\nvoid wait();"}, "event.hpp:2 has a dummy template parameter"),
        ({"generated:getters.hpp": "template<class T, typename=void> T get();"}, "has a dummy template parameter"),
        ({"event.hpp": "#ifdef __OPTIMIZE__\n#endif"}, "event.hpp:2 has __OPTIMIZE__"),
    ],
)
def test_each_fault_is_found(tmp_path: Path, additions: dict[str, str], fault: str) -> None:
    (found,) = faults_after(tmp_path, additions)
    assert fault in found


def test_a_loose_file_that_nothing_includes_is_in_no_layer(tmp_path: Path) -> None:
    assert "detail/unused.hpp is in no layer" in faults_after(tmp_path, {"detail/unused.hpp": ""})
