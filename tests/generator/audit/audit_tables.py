"""Derives the audit's tables from the headers of Clang, opencl.hpp and Clef. As a script, it writes them."""

import hashlib
import itertools
import json
import re
import textwrap
from pathlib import Path

from clang.cindex import Config

from clefgen.api_json import read_api
from clefgen.audit.capabilities import simplest
from clefgen.audit.source.files import CodeBase
from clefgen.audit.source.logic import NEVER, About, any_of, negated, rewritten
from clefgen.audit.source.preprocessor import Preprocessor
from clefgen.audit.source.syntax import last_name, parse, part, text_of
from clefgen.audit.source.text import File, Unit
from clefgen.audit.source.vocabulary import OPTIONAL
from clefgen.c_text import blanked
from clefgen.model import Command

ROOT = Path(__file__).resolve().parents[3]
FOLDER = ROOT / "generator/clefgen/audit/source/derived"
OPENCL_HPP = Path("/usr/include/CL/opencl.hpp")
NOTICE = "# Written by tests/generator/audit/audit_tables.py from {}. Do not edit.\n"

# Clang's own spelling of "with or without the generic address space".
ALWAYS_THERE = {"__opencl_c_named_address_space_builtins", "OPENCL_C_1_0"}
ADDS_OVERLOADS = re.compile(
    r"cl_ext_float_atomics|cl_intel_subgroup(s_\w+|_local_block_io)|cl_khr_subgroup_extended_types"
)
# The members by which an allocator, or one of its traits, gets memory.
ALLOCATING = ("allocate", "getSVMMemFlags")
NOT_CALLED = re.compile(r"(?:&|is_same_v<\w+,)\Z")
UNLESS_QUIRK = re.compile(r"!(?:detail::)?has_quirk\([^;{]*\{\s*return;")
COUNTS = re.compile(r"clRetain|clRelease")
DECLARED = re.compile(r"\b(?!__)([A-Za-z]\w*)\s*\((?=[^;{}]*\)\s*;)|typedef[^;{}]*?\b(\w+)\s*;|\b(memory_\w+)\s*[=,]")


def read(path):
    return File(path, path.read_text())


def built_in_conditions(header):
    """When each function, type and macro of OpenCL C is declared."""
    preprocessor = Preprocessor(CodeBase([]), {"__OPENCL_CPP_VERSION__": None})
    unit = Unit(header, header.text, is_kernel=True)
    code = blanked(unit.bare, ((one.start, one.end) for one in unit.directives))
    code = blanked(code, (match.span() for match in re.finditer(r"__attribute__\(\(.*\)\)", code)))
    places = [(match[match.lastindex], match.start()) for match in DECLARED.finditer(code)]
    kept = {name: macros for name, macros in unit.macros.items() if macros[-1].directive.keyword == "define"}
    places += [(name, one.directive.start) for name, macros in kept.items() for one in macros]

    def only_devices(one):
        return one if one.about == About.DEVICE and one.holds and one.text not in ALWAYS_THERE else None

    ways = {}
    for name, offset in places:
        if not name.startswith(("_", "cl_")):
            ways.setdefault(name, set()).update(rewritten(preprocessor.at(unit, offset), only_devices))

    def plainest(found):
        """An extension that only adds overloads to a function is no alternative to the function's own needs."""
        return [way for way in found if not any(ADDS_OVERLOADS.fullmatch(one.text) for one in way)] or found

    return {
        name: any_of(frozenset({way}) for way in sorted(plainest(found), key=sorted)) for name, found in ways.items()
    }


def built_ins():
    folder = Path(Config.resource_dir, "include")
    header = File(folder, "".join((folder / name).read_text() for name in ("opencl-c-base.h", "opencl-c.h")))
    groups = {}
    for name, condition in built_in_conditions(header).items():
        # Each way in which it can be missing is one need, of which any part would have done.
        needs = {simplest(one.text for one in way) for way in negated(condition)}
        if condition != NEVER and needs:
            groups.setdefault(tuple(sorted(needs)), []).append(name)
    lines = [NOTICE.format("Clang's opencl-c.h and opencl-c-base.h").strip()]
    for needs, names in sorted(groups.items()):
        wrapped = textwrap.wrap(" ".join(sorted(names)), 120)
        lines += ["", "[[group]]", f"needs = {json.dumps(needs)}", 'names = """', *wrapped, '"""']
    return "\n".join(lines) + "\n"


def definitions(node, scope=()):
    """Each function that has a body and each alias, with the namespaces and classes around it."""
    if node.type in ("function_definition", "alias_declaration"):
        qualifier = re.search(r"(\w+)(?:<[^()]*>)?::~?\w+\s*\(", text_of(part(node, "declarator")))
        yield (*scope, qualifier[1]) if qualifier else scope, last_name(node) or text_of(part(node, "name")), node
        return
    if node.type in ("namespace_definition", "class_specifier", "struct_specifier"):
        scope = (*scope, *text_of(part(node, "name")).partition("<")[0].split("::"))
    for child in node.named_children:
        yield from definitions(child, scope)


def branches(function):
    """The two sides of a function that is one if and its else, or else the function."""
    statements = part(function, "body").named_children if part(function, "body") else []
    if len(statements) == 1 and part(statements[0], "alternative"):
        return [part(statements[0], "consequence"), part(statements[0], "alternative")]
    return [function]


class Library:
    """The functions of a C++ library, and the C names that each can't do without."""

    def __init__(self, files, api):
        self.commands = {name: one for name, one in api.symbols.items() if isinstance(one, Command)}
        self.spellings = {name: name for name in api.symbols if name in self.commands or is_optional(name)}
        self.spellings |= {f"c::{one.entry}": name for name, one in self.commands.items()}
        self.functions = []
        for file in files:
            unit = file.host
            code = re.sub(
                r"\b(?:CLEF_(?:COLD|INLINE)|CL_(?:API|EXT|CALLBACK)\w*)", lambda m: " " * len(m[0]), unit.bare
            )
            tree = parse(blanked(code, ((one.start, one.end) for one in unit.directives)))
            self.functions += [(scope, name, unit, node) for scope, name, node in definitions(tree)]

    def named(self, unit, node):
        """The C names in a function, and those of them that it has a way around."""
        found, optional = set(), set()
        for match in re.compile(r"\b(?:c::)?\w+\b(?!::name)").finditer(unit.bare, node.start_byte, node.end_byte):
            if (name := self.spellings.get(match[0])) and not NOT_CALLED.search(unit.before(match.start())):
                found.add(name)
                is_tested = re.search(r"offers<(?:detail::)?\Z", unit.before(match.start()))
                # What follows a test for a quirk is done only on the drivers that have it.
                is_tested = is_tested or UNLESS_QUIRK.search(unit.bare, node.start_byte, match.start())
                if is_tested or unit.branch_at(match.start()) is not unit.branch_at(node.start_byte):
                    optional.add(name)
        return found, optional

    def reached(self, function, depth=3):
        """Those of the function, or if it has none, of the helpers, fellow members and allocators that it names."""
        found, optional = self.named(*function[2:])
        for other in self.callees(function) if depth and not found else ():
            more, more_optional = self.reached(other, depth - 1)
            found, optional = found | more, optional | more_optional
        return found, optional

    def callees(self, function, branch=None):
        scope, name, unit, node = function
        node = branch or node
        start = part(node, "declarator").end_byte if part(node, "declarator") else node.start_byte
        words = set(re.findall(r"(?<![\w.>])(\w+)(?=[<({])", unit.bare[start : node.end_byte])) - {name}
        for other in self.functions:
            other_scope, other_name = other[0][-1:], other[1]
            is_called = other_name in words and other_scope in (("detail",), scope[-1:])
            if is_called or (other_name in ALLOCATING and other_scope[0] in words):
                yield other

    def ways_through(self, function, depth=3):
        """The sets of C names of which a call needs one. It takes only one overload of each function that it calls."""
        found, optional = self.named(*function[2:])
        if found:
            needed = {one for one in found - optional if not COUNTS.match(one)}
            # A function that names several ways to make an object takes only one of them.
            makers = set(filter(self.creates, needed))
            return {frozenset(needed - makers | {maker}) for maker in makers} or {frozenset(needed)}
        combined = set()
        for branch in branches(function[3]) if depth else ():
            by_name = {}
            for other in self.callees(function, branch):
                # A constructor may only adopt a handle, and what the others need is listed for the class.
                if other[0][-1:] != (other[1],) and (ways := self.ways_through(other, depth - 1)):
                    by_name.setdefault((other[0][-1:], other[1]), set()).update(ways)
            combined |= {frozenset().union(*ways) for ways in itertools.product(*by_name.values()) if ways}
        return {way for way in combined if not any(other < way for other in combined)}

    def creates(self, name):
        return name in self.commands and re.search(r"Create|Alloc", name)

    def ways_to_make(self, members):
        """One overload for each function that makes such an object, preferring the constructors."""
        constructors = [one for one in members if one[1] == one[0][-1]]
        ways = set()
        for names, _ in map(self.reached, constructors):
            ways |= {(name, *sorted(names - self.commands.keys())) for name in filter(self.creates, names)}
        allocating = (self.reached(one)[0] for one in members if one[1] in ALLOCATING)
        return sorted(ways or {tuple(sorted(names)) for names in allocating if names})

    def table(self, source, is_public):
        classes, functions = {}, {}
        for function in self.functions:
            scope, name, _, node = function
            owner = scope[-1] if scope and scope[-1][:1].isupper() else ""
            if is_public(scope) and owner:
                classes.setdefault(owner, []).append(function)
            if is_public(scope) and name[:1].islower() and not name.startswith("try_create") and not is_private(node):
                overloads = functions.setdefault(name, {}).setdefault(owner, set())
                overloads.update(tuple(sorted(way)) for way in self.ways_through(function))
        lines = [NOTICE.format(source), "[classes]"]
        lines += [f"{name} = {json.dumps(self.ways_to_make(members))}" for name, members in sorted(classes.items())]
        lines += ["", "[functions]"]
        for name, owners in sorted(functions.items()):
            if any(not self.is_everywhere(one) for ways in owners.values() for way in ways for one in way):
                lines += [f'{name}."{owner}" = {json.dumps(sorted(ways))}' for owner, ways in sorted(owners.items())]
        return "\n".join(lines) + "\n"

    def is_everywhere(self, name):
        return name in self.commands and "CL_VERSION_1_0" in self.commands[name].origins and not is_optional(name)


def is_optional(name):
    return any(re.fullmatch(pattern, name) for pattern in OPTIONAL.values())


def is_private(node):
    node = node.parent if node.parent.type == "template_declaration" else node
    while node and node.type != "access_specifier":
        node = node.prev_named_sibling
    return text_of(node) in ("private", "protected")


def api():
    return read_api(ROOT / "generated/api.json")


def opencl_hpp():
    source = f"Khronos's opencl.hpp ({hashlib.sha256(OPENCL_HPP.read_bytes()).hexdigest()[:12]})"
    return Library([read(OPENCL_HPP)], api()).table(source, lambda scope: scope and "detail" not in scope)


def clef():
    """The classes of extensions are left out: handwritten.toml says what those need, whichever method is called."""
    paths = (
        path for path in sorted((ROOT / "include/clef").rglob("*.hpp")) if "ext" not in path.relative_to(ROOT).parts
    )

    def is_public(scope):
        # A class within another is a part of its body.
        is_nested = len(scope) > 1 and scope[-2][:1].isupper()
        return scope and not is_nested and ("detail" not in scope or scope[-1] == "Commands")

    return Library(map(read, paths), api()).table("include/clef", is_public)


TABLES = {"built_ins": built_ins, "clef": clef, "opencl_hpp": opencl_hpp}

if __name__ == "__main__":
    for table, derive in TABLES.items():
        (FOLDER / f"{table}.toml").write_text(derive())
