"""What sort of thing each C type is, and its two C++ spellings: typed for users, and plain for the driver."""

from enum import Enum, auto

from clefgen import naming
from clefgen.c_syntax import Callback, CType
from clefgen.errors import InputError
from clefgen.registry import Prototype
from clefgen.resolve.facts import Facts


class Kind(Enum):
    NUMBER = auto()
    BOOL = auto()
    VERSION = auto()
    ENUM = auto()
    FLAGS = auto()
    INFO = auto()
    PROPERTIES = auto()
    STRUCT = auto()
    HANDLE = auto()
    FOREIGN = auto()


class UnknownTypeError(Exception):
    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.name = name


# Where typedef chains end: spelt the same in every Khronos header, whatever its target version.
_PRIMITIVES = {
    **{name: name for name in ("void", "char", "unsigned char", "int", "unsigned int")},
    **{f"cl_{name}": f"cl_{name}" for name in ("half", "float", "double")},
    **{f"cl_{sign}{name}": f"cl_{sign}{name}" for sign in ("", "u") for name in ("char", "short", "int", "long")},
    "size_t": "std::size_t",
    "intptr_t": "std::intptr_t",
}
_QUERY_TAIL = ("param_value_size", "param_value", "param_value_size_ret")
_NAMED = (Kind.ENUM, Kind.FLAGS, Kind.INFO, Kind.PROPERTIES, Kind.STRUCT)


def queried_type(prototype: Prototype) -> str | None:
    """The type that names the queries, if this is a clGet...Info command."""
    names = [parameter.name for parameter in prototype.parameters]
    if tuple(names[-3:]) != _QUERY_TAIL or "param_name" not in names:
        return None
    selector = prototype.parameters[names.index("param_name")].type
    return selector.base if isinstance(selector, CType) else None


class TypeSystem:
    def __init__(self, facts: Facts) -> None:
        self._facts = facts
        self._overlay = facts.overlay
        self._structs = facts.registry.structs
        added = {name: CType(base) for name, base in facts.overlay.added_types.items()}
        known = facts.registry.typedefs
        self._typedefs = {name: base for name, base in added.items() if name not in known} | known
        self.declared_structs: set[str] = set()
        self.unusable: set[str] = set()
        self.info_commands: dict[str, Prototype] = {}
        for prototype in sorted(facts.registry.commands.values(), key=lambda command: not facts.is_core(command.name)):
            if (info := queried_type(prototype)) and not facts.exclusions.get(prototype.name):
                self.info_commands.setdefault(info, prototype)

    def names(self) -> list[str]:
        return [*self._typedefs, *self._structs]

    def kind(self, name: str) -> Kind:
        if name in self._overlay.kinds:
            return Kind[self._overlay.kinds[name].upper()]
        if name in _PRIMITIVES:
            return Kind.NUMBER
        if name in self._overlay.foreign:
            return Kind.FOREIGN
        if name in self.unusable or self._facts.exclusions.get(name):
            raise UnknownTypeError(name)
        if name in self._structs:
            return Kind.STRUCT
        chain = self._chain(name)
        root = self._typedefs[chain[-1]]
        if root.pointers:
            return Kind.HANDLE if root.base == f"struct _{name}" else Kind.NUMBER
        if name in self.info_commands:
            return Kind.INFO
        if "cl_bitfield" in chain:
            return Kind.FLAGS
        if "cl_properties" in chain or "_propert" in name:
            return Kind.PROPERTIES
        return Kind.ENUM if root.base in ("cl_int", "cl_uint") else Kind.NUMBER

    def kind_or_none(self, name: str) -> Kind | None:
        try:
            return self.kind(name)
        except UnknownTypeError:
            return None

    def _chain(self, name: str) -> list[str]:
        """The typedefs from `name` to the one that names a primitive or a pointer."""
        chain: list[str] = []
        while name not in _PRIMITIVES:
            if name in chain:
                raise InputError(f"the type {name} is defined in a circle")
            if name not in self._typedefs:
                raise UnknownTypeError(chain[-1] if chain else name)
            chain.append(name)
            if self._typedefs[name].pointers:
                break
            name = self._typedefs[name].base
        return chain

    def promoted(self, name: str) -> str:
        """The core type that a Khronos extension's type became, or else the type itself."""
        core, kind = name.removesuffix("_khr"), self.kind(name)
        if core == name or kind is Kind.INFO or kind not in _NAMED or self.kind_or_none(core) is not kind:
            return name
        return core if self._layout(core) == self._layout(name) else name

    def _layout(self, name: str) -> object:
        if name not in self._structs:
            return self.wire(CType(name))
        return [(field.name, str(field.type).lower().replace("_khr", "")) for field in self._structs[name]]

    def named(self, name: str) -> str:
        return self._overlay.renames.get(name) or naming.type_name(name)

    def wire(self, c_type: CType | Callback) -> str:
        """The very type that the C headers declare, spelt so that it needs none of their optional parts."""
        if isinstance(c_type, Callback):
            return f"void(CL_CALLBACK*)({', '.join(map(self.wire, c_type.parameters))})"
        return _decorate(self._wire_base(c_type.base), c_type)

    def _wire_base(self, name: str) -> str:
        kind = self.kind(name)
        if name in _PRIMITIVES:
            return _PRIMITIVES[name]
        if kind is Kind.HANDLE:
            return name
        if kind is Kind.FOREIGN:
            return self._declare(self._overlay.foreign[name])
        if kind is Kind.STRUCT:
            return self._declare(f"struct _{name}")
        root = self._typedefs[self._chain(name)[-1]]
        if root.base not in _PRIMITIVES and not root.base.startswith("struct "):
            raise UnknownTypeError(name)
        return self._declare(_decorate(_PRIMITIVES.get(root.base, root.base), root))

    def _declare(self, spelling: str) -> str:
        if spelling.startswith("struct "):
            spelling = spelling.removeprefix("struct ")
            tag = spelling.rstrip("*")
            if naming.escape(tag) != tag:
                raise InputError(f"a struct cannot be named {tag}")
            self.declared_structs.add(tag)
        return spelling

    def cpp(self, c_type: CType | Callback) -> str:
        """The typed spelling. It has the C type's layout, except that a lone cl_bool is `bool`."""
        if isinstance(c_type, Callback):
            return self.wire(c_type)
        kind = self.kind(c_type.base)
        if kind is Kind.BOOL:
            return "bool" if c_type.is_scalar else _decorate("Boolean", c_type)
        if kind is Kind.VERSION:
            return _decorate("Version", c_type)
        if kind in _NAMED and kind is not Kind.PROPERTIES:
            return _decorate(self.named(self.promoted(c_type.base)), c_type)
        return self.wire(c_type)

    def length(self, c_type: CType) -> int:
        text = c_type.length or ""
        length = int(text) if text.isdigit() else self._facts.value(text).value
        if not 0 < length < 1 << 20:
            raise InputError(f"{c_type} has an impossible length, {length}")
        return length


def _decorate(base: str, c_type: CType) -> str:
    """Spells a parameter's type, in which an array is a pointer."""
    pointers = "*" * (c_type.pointers + (c_type.length is not None))
    return f"{'const ' if c_type.const else ''}{base}{pointers}"
