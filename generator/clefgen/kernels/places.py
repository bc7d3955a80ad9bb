"""Where in the files, and within which of their conditionals, Clang found something."""

from clang.cindex import Cursor, SourceLocation

from clefgen.kernels.branches import Branch, Branches
from clefgen.kernels.compiler import Compiled, Compiler
from clefgen.kernels.libclang import inclusions


class Places:
    def __init__(self, compiler: Compiler, compiled: Compiled, branches: Branches) -> None:
        self.compiler = compiler
        self.branches = branches
        self.own = [one for one in compiled.unit.cursor.get_children() if not one.location.is_in_system_header]
        """The declarations of the user's files, outside functions."""
        self._unchecked = compiled.unchecked
        self._inclusions: dict[str, list[SourceLocation]] = {}
        for name, place in inclusions(compiled.unit):
            if compiler.file_at(place):
                self._inclusions.setdefault(name, []).append(place)

    def branches_around(self, cursor: Cursor) -> list[Branch]:
        """The innermost in its own file, and likewise around each #include that led there."""
        found, place = [], cursor.location
        while file := self.compiler.file_at(place):
            if branch := self.branches.at(file, place.line):
                found.append(branch)
            earlier = [one for one in self._inclusions.get(place.file.name, ()) if one < place]
            if not earlier:
                break
            place = earlier[-1]
        return found

    def condition(self, cursor: Cursor) -> str:
        """An #if expression for whether the device has this kernel or enumerator, or "" if every device does."""
        return self.branches.condition(self.branches_around(cursor), cursor.spelling)

    def code_of(self, cursor: Cursor) -> str:
        """The lines that hold it."""
        extent, file = cursor.extent, self.compiler.file_at(cursor.location)
        return file.code_of_lines(extent.start.line, extent.end.line) if file else ""

    def unchecked_in(self, cursor: Cursor) -> list[SourceLocation]:
        extent = cursor.extent
        return [place for place in self._unchecked if extent.start <= place <= extent.end]
