"""Gathers the public API from Clang's syntax tree of the headers."""

import itertools
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

import declarations
import source
from clang.cindex import Config, Cursor, CursorKind, Diagnostic, FileInclusion, TranslationUnit
from declarations import ALIASES, FUNCTIONS, REFERENCES, TYPES
from model import Api, Class, Entry, Header

# What a class inherits from clef::detail is shown as its own, except for these bases, which are shown once:
# in a section of the shared page,
SHARED_SECTIONS = {
    "Object": "Objects",
    "Handle": "Objects",
    "Queries": "Queries",
    "PropertyList": "Property lists",
    "Builder": "Property lists",
}
# or under one of the classes that have them.
HOMES = {"Commands": "Queue"}

# On the shared page, these stand for what a class passes to its bases.
SHARED_WORDS = {"Owner::Raw": "Raw"}

# The generator copies this header from a template, so the generated reference has none of its members.
COPIED_HEADERS = ["generated/clef/version.hpp"]


class HeaderError(Exception):
    """The headers don't compile."""


def read(root: Path) -> Api:
    include = root / "include"
    headers = sorted(include.glob("clef/**/*.hpp"))
    public = [path for path in headers if {"detail", "impl"}.isdisjoint(path.relative_to(include).parts)]
    public += [root / name for name in COPIED_HEADERS if (root / name).exists()]
    return _Reader(root, public).read(_parse(root, public))


def _parse(root: Path, headers: list[Path]) -> TranslationUnit:
    Config.libcxx_dir = None  # Reads the system's C++ library, not the libc++ that comes with libclang-ng.
    flags = ["-std=c++20", f"-I{root}/include", f"-I{root}/generated", "-DCLEF_NO_FMT"]
    includes = "".join(f'#include "{header}"\n' for header in [root / "include/clef/clef.hpp", *headers])
    unit = TranslationUnit.from_source("all.cpp", flags, unsaved_files=[("all.cpp", includes)])
    if errors := [str(one) for one in unit.diagnostics if one.severity >= Diagnostic.Error]:
        raise HeaderError("\n".join(errors))
    return unit


def _within_first_include(inclusion: FileInclusion) -> bool:
    return bool(inclusion.depth > 1 or inclusion.location.line == 1)


def _renamed(entry: Entry, words: dict[str, str]) -> Entry:
    def rename(found: re.Match[str]) -> str:
        return words.get(found[1], found[0])

    signatures = [re.sub(r"(?:typename )?(\w+(?:::\w+)?)", rename, one) for one in entry.signatures]
    return replace(entry, signatures=signatures)


def _put_namesake_first(header: Header) -> None:
    stem = Path(header.path).stem.replace("_", "")
    header.classes.sort(key=lambda one: re.split(r"::|<", one.name)[0].lower() != stem)


class _Reader:
    def __init__(self, root: Path, public: list[Path]) -> None:
        self._root = root
        self._headers = {
            str(path): Header(Path(*path.relative_to(root).parts[1:]).as_posix(), source.file_comment(path))
            for path in public
        }
        self._api = Api()
        self._shared = {title: Class(title) for title in SHARED_SECTIONS.values()}
        self._seen: set[str] = set()

    def read(self, unit: TranslationUnit) -> Api:
        # <clef/clef.hpp> comes first, so the second file that the unit itself includes ends what it brings.
        for inclusion in itertools.takewhile(_within_first_include, unit.get_includes()):
            if header := self._headers.get(inclusion.include.name):
                header.is_core = True
        spaces = [top for top in unit.cursor.get_children() if top.kind == CursorKind.NAMESPACE]
        own = [space for space in spaces if space.spelling == "clef" and self._is_handwritten(space)]
        # By path, so that the order of the #includes doesn't matter. Public headers have the first say on a function.
        for space in sorted(own, key=lambda one: (one.location.file.name not in self._headers, one.location.file.name)):
            self._read_namespace(space)
        self._api.headers = [header for header in self._headers.values() if header.classes or header.entries]
        for header in self._api.headers:
            _put_namesake_first(header)
        self._api.shared[:0] = self._shared.values()
        return self._api

    def _is_handwritten(self, cursor: Cursor) -> bool:
        name = cursor.location.file.name
        return name in self._headers or Path(name).is_relative_to(self._root / "include")

    def _read_namespace(self, space: Cursor) -> None:
        children = list(space.get_children())
        if space.spelling == "detail":
            for base in children:
                if base.kind in source.CLASSES and base.is_definition() and base.spelling in SHARED_SECTIONS:
                    section = self._shared[SHARED_SECTIONS[base.spelling]]
                    entries = self._entries(declarations.members(base, with_constructors=False))
                    section.entries += [_renamed(one, SHARED_WORDS) for one in entries]
            return
        header = self._headers.get(space.location.file.name)
        entries = self._entries(child for child in children if self._is_new(child))
        (header.entries if header else self._api.shared_entries).extend(entries)
        for child in children:
            if child.kind == CursorKind.NAMESPACE:
                self._read_namespace(child)
            elif child.kind in source.CLASSES and declarations.is_public(child):
                (header.classes if header else self._api.shared).extend(self._classes(child))

    def _is_new(self, cursor: Cursor) -> bool:
        """False for a function's second declaration, such as its definition."""
        if cursor.kind not in FUNCTIONS:
            return True
        place = str(cursor.canonical.location)
        is_new = place not in self._seen
        self._seen.add(place)
        return is_new

    def _classes(self, cursor: Cursor) -> Iterator[Class]:
        """The class, and the public classes within it."""
        found = Class(declarations.class_name(cursor), source.signature(cursor), source.comment(cursor))
        if not found.comment:
            self._report(cursor)
        self._note_helpers(cursor)
        found.entries = self._all_entries(cursor, found)
        yield found
        for child in cursor.get_children():
            if child.kind in source.CLASSES and not declarations.is_hidden(child) and declarations.is_public(child):
                yield from self._classes(child)

    def _all_entries(self, cursor: Cursor, shown: Class, with_constructors: bool = True) -> list[Entry]:
        """Those of `cursor`, which is the class `shown` or one of its bases, with those that it inherits."""
        entries = self._entries(declarations.members(cursor, with_constructors))
        usings = [one for one in cursor.get_children() if one.kind == CursorKind.USING_DECLARATION]
        for base, specifier in declarations.bases(cursor):
            if declarations.is_hidden(specifier):
                entries += self._republished(base, [one for one in usings if not declarations.is_hidden(one)])
            elif not declarations.is_detail(base):
                shown.bases.append(declarations.base_name(base))
            elif base.spelling.endswith("Getters"):
                shown.families.append(base.spelling.removesuffix("Getters"))
            elif base.spelling in SHARED_SECTIONS:
                shown.shares += self._sections(base)
            elif HOMES.get(base.spelling, shown.name) != shown.name:
                shown.shares.append(HOMES[base.spelling])
            elif self._is_handwritten(base):
                if base.spelling in HOMES:
                    # These entries serve other classes too. They keep the base's parameters, as its comment explains.
                    shown.comment += "\n\n" + source.comment(base)
                    words = {}
                else:
                    words = declarations.base_arguments(base, specifier)
                words[base.spelling] = cursor.spelling
                has_constructors = any(re.search(r"(\w+)(<.*>)?::\1\b", source.text(one)) for one in usings)
                inherited = self._all_entries(base, shown, with_constructors and has_constructors)
                entries += [_renamed(one, words) for one in inherited]
        return entries

    def _sections(self, base: Cursor) -> list[str]:
        """The shared sections that show a base and its own bases."""
        further = (one for one, _ in declarations.bases(base) if one.spelling in SHARED_SECTIONS)
        return [SHARED_SECTIONS[base.spelling], *(title for one in further for title in self._sections(one))]

    def _republished(self, base: Cursor, usings: list[Cursor]) -> list[Entry]:
        """The members of a private base that using-declarations make public."""
        members = [
            member
            for member in declarations.members(base)
            if member.kind in FUNCTIONS and not declarations.is_hidden(member)
        ]
        if base.spelling not in HOMES:
            return self._entries(one for one in members if one.spelling in {using.spelling for using in usings})
        entries: list[Entry] = []
        for using in usings:
            if using.spelling in {member.spelling for member in members}:
                comment = source.comment_above(using)
                is_covered = entries and (comment == entries[-1].comment if comment else source.follows_directly(using))
                if not is_covered:
                    entries.append(Entry(comment, described_under=HOMES[base.spelling]))
                entries[-1].names.append(using.spelling)
        return entries

    def _entries(self, cursors: Iterable[Cursor]) -> list[Entry]:
        """Groups the public ones under the comments that cover them."""
        entries: list[Entry] = []
        covering = None
        for cursor in cursors:
            is_friend = cursor.kind in FUNCTIONS and cursor.semantic_parent.kind == CursorKind.NAMESPACE
            if (
                cursor.kind in source.CLASSES
                or (declarations.is_hidden(cursor) and not is_friend)
                or not declarations.is_public(cursor)
            ):
                # Such a declaration doesn't part its neighbours, unless it has a comment or a blank line of its own.
                if cursor.kind.is_declaration() and (source.comment(cursor) or not source.follows_directly(cursor)):
                    covering = None
                continue
            if comment := source.comment(cursor):
                covering = Entry(comment)
                entries.append(covering)
            elif not source.follows_directly(cursor):
                covering = None
            if not comment and not declarations.needs_comment(cursor):
                continue
            if covering is None:
                self._report(cursor)
                covering = Entry("")
                entries.append(covering)
            if (name := declarations.heading(cursor)) not in covering.names:
                covering.names.append(name)
            covering.signatures.append(source.signature(cursor))
            self._note_helpers(cursor)
        return entries

    def _note_helpers(self, cursor: Cursor) -> None:
        """Notes the types that the signature shows and the reference would not otherwise explain."""
        end = source.head_end(cursor)
        head = [child for child in cursor.get_children() if child.extent.start.offset < end]
        for node in (node for child in head for node in child.walk_preorder()):
            if node.kind not in REFERENCES:
                continue
            target = node.referenced.get_definition() or node.referenced
            if target.kind not in TYPES or not self._is_handwritten(target) or target == cursor.semantic_parent:
                continue
            comment = source.comment(target)
            if declarations.is_hidden(target) and target.kind in ALIASES and not comment:
                self._note_helpers(target)
            elif declarations.is_hidden(target) or declarations.scopes(target) == ["clef", "detail"]:
                self._api.helpers[target.spelling] = comment
                if not comment:
                    self._report(target)

    def _report(self, cursor: Cursor) -> None:
        path = Path(cursor.location.file.name).relative_to(self._root).as_posix()
        name = cursor.semantic_parent.spelling if source.is_constructor(cursor) else cursor.spelling
        self._api.uncommented.add((path, cursor.location.line, "::".join([*declarations.scopes(cursor)[1:], name])))
