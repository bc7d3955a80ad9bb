"""What the reference says, before it is laid out as pages."""

from dataclasses import dataclass, field


@dataclass
class Entry:
    """One comment, and the declarations that it covers."""

    comment: str
    names: list[str] = field(default_factory=list)
    signatures: list[str] = field(default_factory=list)
    # For a using-declaration: the class under which the reference describes these members.
    described_under: str = ""


@dataclass
class Class:
    name: str
    signature: str = ""
    comment: str = ""
    entries: list[Entry] = field(default_factory=list)
    # Public classes that it derives from.
    bases: list[str] = field(default_factory=list)
    # Classes and shared sections that show members which this class has too.
    shares: list[str] = field(default_factory=list)
    # Its generated getters, by the name of their enum, such as DeviceInfo.
    families: list[str] = field(default_factory=list)


@dataclass
class Header:
    # As in an #include, such as clef/ext/gl.hpp.
    path: str
    comment: str
    # Whether <clef/clef.hpp> brings it.
    is_core: bool = False
    classes: list[Class] = field(default_factory=list)
    # Functions, aliases, enums and constants at namespace scope.
    entries: list[Entry] = field(default_factory=list)


@dataclass
class Api:
    headers: list[Header] = field(default_factory=list)
    # The members of the bases that many classes have, a section for each.
    shared: list[Class] = field(default_factory=list)
    # Public functions that a header under clef/detail declares.
    shared_entries: list[Entry] = field(default_factory=list)
    # The comment of each type or concept of clef::detail that a signature shows.
    helpers: dict[str, str] = field(default_factory=dict)
    # The file, line and name of each declaration that needs a comment and has none.
    uncommented: set[tuple[str, int, str]] = field(default_factory=set)
