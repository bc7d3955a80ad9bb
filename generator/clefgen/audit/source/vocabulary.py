"""The names by which host code uses OpenCL, each with what it needs."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from clefgen.audit import features
from clefgen.audit.capabilities import API, DOUBLES, FIRST_VERSION, SUB_GROUPS, Choice, implies, simplest
from clefgen.audit.origins import type_origins
from clefgen.audit.source.tables import wrapper
from clefgen.audit.source.uses import Needs
from clefgen.handwritten import handwritten
from clefgen.model import Api, Bound, Command, Enumerator, Handle, Query

# The registry doesn't know which names a device may refuse within its version. These follow the specification's
# appendix "OpenCL 3.0 Backwards Compatibility", and for images, the errors of each function.
OPTIONAL = {
    features.IMAGES: r"clCreate(Image|Sampler|FromGLTexture)\w*|clEnqueue(Read|Write|Fill|Map|Copy(BufferTo)?)Image\w*",
    features.SVM: r"clSVMAlloc|clEnqueueSVM\w+|clSetKernelArgSVMPointer|CL_KERNEL_EXEC_INFO_SVM_PTRS",
    features.SVM_FINE_BUFFER: r"CL_MEM_SVM_FINE_GRAIN_BUFFER",
    features.SVM_FINE_SYSTEM: r"CL_KERNEL_EXEC_INFO_SVM_FINE_GRAIN_SYSTEM",
    features.SVM_ATOMICS: r"CL_MEM_SVM_ATOMICS",
    features.PIPES: r"clCreatePipe|clGetPipeInfo",
    features.DEVICE_ENQUEUE: r"CL_QUEUE_ON_DEVICE(_DEFAULT)?|clSetDefaultDeviceCommandQueue",
    features.READ_WRITE_IMAGES: r"CL_MEM_KERNEL_READ_AND_WRITE",
    features.IL: r"clCreateProgramWithIL|clSetProgramSpecializationConstant",
    SUB_GROUPS: r"clGetKernelSubGroupInfo|CL_KERNEL_\w*SUB_GROUP(S|_COUNT|_\w+_FOR_NDRANGE)",
}
# The queries whose answer is zero or empty on a device without the feature.
_PROBES = {
    features.IMAGES: r"IMAGE_SUPPORT",
    DOUBLES: r"DOUBLE_FP_CONFIG|\w+_VECTOR_WIDTH_DOUBLE",
    features.HALVES: r"HALF_FP_CONFIG|\w+_VECTOR_WIDTH_HALF",
    features.SVM: r"SVM_CAPABILITIES|SVM_COARSE_GRAIN_BUFFER",
    features.SVM_FINE_BUFFER: r"SVM_FINE_GRAIN_BUFFER",
    features.SVM_FINE_SYSTEM: r"SVM_FINE_GRAIN_SYSTEM",
    features.SVM_ATOMICS: r"SVM_ATOMICS",
    features.PIPES: r"PIPE_SUPPORT|MAX_PIPE_ARGS",
    features.DEVICE_ENQUEUE: r"DEVICE_ENQUEUE_CAPABILITIES|MAX_ON_DEVICE_QUEUES",
    features.READ_WRITE_IMAGES: r"MAX_READ_WRITE_IMAGE_ARGS",
    features.IL: r"IL_VERSION|ILS_WITH_VERSION",
    features.GENERIC_ADDRESS_SPACE: r"GENERIC_ADDRESS_SPACE_SUPPORT",
    features.WORK_GROUP_FUNCTIONS: r"WORK_GROUP_COLLECTIVE_FUNCTIONS_SUPPORT",
    features.GLOBAL_VARIABLES: r"MAX_GLOBAL_VARIABLE_SIZE",
    SUB_GROUPS: r"MAX_NUM_SUB_GROUPS",
}
_ANSWER = re.compile(r"CL_(?:DEVICE|FP|COMMAND)_")


@dataclass
class Vocabulary:
    c: dict[str, Needs] = field(default_factory=dict)
    scoped: dict[str, Needs] = field(default_factory=dict)
    """The last two parts of a C++ name: DeviceInfo::uuid, api::finish, clef::Pipe, cl::Pipe."""
    getters: dict[str, Needs] = field(default_factory=dict)
    """Clef's getters, setters and functions of extension tables, which follow a dot or an arrow."""
    methods: dict[str, dict[str, dict[str, Needs]]] = field(default_factory=dict)
    """By namespace (clef or cl), name and class."""
    classes: dict[str, set[str]] = field(default_factory=dict)
    headers: dict[str, Needs] = field(default_factory=dict)
    commands: set[str] = field(default_factory=set)
    queries: set[str] = field(default_factory=set)
    passive: set[str] = field(default_factory=set)
    """Types, and the values that a driver answers with. Naming one asks nothing of the driver."""
    probes: dict[str, str] = field(default_factory=dict)
    """The words by which code asks for a feature."""
    name_macros: dict[str, str] = field(default_factory=dict)
    """Khronos's macros for the names of extensions."""
    registered: set[str] = field(default_factory=set)
    """Every C name of the registry, also those that need nothing."""
    vendors: set[str] = field(default_factory=set)
    """The suffixes of C names: KHR, NV."""

    @cached_property
    def last_parts(self) -> set[str]:
        return {name.partition("::")[2] for name in self.scoped}

    @cached_property
    def vendor_getters(self) -> set[str]:
        """The getters that end in a vendor's suffix, such as warp_size_nv."""
        suffixes = tuple(f"_{vendor.lower()}" for vendor in self.vendors)
        return {name for name in self.getters if name.endswith(suffixes)}


def _matching(patterns: dict[str, str], name: str) -> list[str]:
    return [capability for capability, pattern in patterns.items() if re.fullmatch(pattern, name)]


def _needs(name: str, origins: Iterable[str]) -> Needs:
    return (simplest(origins), *((feature,) for feature in _matching(OPTIONAL, name)))


def _covers(had: Choice, wanted: Choice) -> bool:
    return all(any(implies(one, other) for other in wanted) for one in had)


def any_overload(overloads: Sequence[Needs]) -> Needs:
    """What is needed whichever of them is meant."""
    choices = {choice for overload in overloads for choice in overload}
    shared = {one for one in choices if all(any(_covers(had, one) for had in other) for other in overloads)}
    shared = shared or {simplest(name for overload in overloads for name in overload[0])}
    versions = {one for one in shared if one[0].startswith(API)}
    strongest = (one for one in shared if not any(_covers(other, one) for other in versions - {one}))
    return tuple(sorted(strongest, key=lambda choice: (not choice[0].startswith(API), choice)))


def _is_telling_member(symbol: Bound, scope: str, name: str) -> bool:
    """Whether a call like x.name() points to the symbol. Any class may have a size() or an offset()."""
    if isinstance(symbol, Command):
        return scope != "api"
    if "_" not in name.rstrip("_") and scope not in ("DeviceInfo", "PlatformInfo"):
        return False
    return isinstance(symbol, Query) or getattr(symbol, "setter", None) is not None


def _add(table: dict[str, Needs], name: str, needs: Needs) -> None:
    if needs and needs[0]:
        table[name] = any_overload([table[name], needs]) if name in table else needs


def _add_symbol(words: Vocabulary, name: str, symbol: Bound) -> None:
    needs = _needs(name, symbol.origins)
    _add(words.c, name, needs)
    probed = _matching(_PROBES, name.removeprefix("CL_DEVICE_"))
    if probed:
        words.probes[name] = probed[0]
    spellings = [name]
    for cpp in symbol.cpp:
        *_, scope, last = cpp.split("::")
        spellings.append(f"{scope}::{last}")
        _add(words.scoped, spellings[-1], needs)
        if _is_telling_member(symbol, scope, last) and last not in handwritten().functions:
            _add(words.getters, last, needs)
        if probed and "_" in last:
            words.probes[last] = probed[0]
    if isinstance(symbol, Command) and name in words.c:
        words.commands.add(name)
    elif isinstance(symbol, Query):
        words.queries.update(spellings)
    elif isinstance(symbol, Enumerator) and _ANSWER.match(name):
        words.passive.update(spellings)


def _add_wrapper(words: Vocabulary, api: Api, namespace: str, table: str) -> None:
    def needs_of(c_name: str) -> Needs:
        # Clef falls back on the extension that a function was promoted from.
        symbol = api.symbols.get(c_name)
        fallback = symbol.promoted_from if namespace == "clef" and isinstance(symbol, Command) else None
        first, *rest = words.c.get(c_name, ((FIRST_VERSION,),))
        return (simplest([*first, *words.c.get(fallback or "", ((),))[0]]), *rest)

    def of_overloads(overloads: list[list[str]]) -> Needs:
        each = [tuple(need for name in names for need in needs_of(name)) for names in overloads]
        return any_overload(each) if each and all(each) else ((FIRST_VERSION,),)

    facts = wrapper(table)
    words.classes[namespace] = set(facts.classes)
    for name, overloads in facts.classes.items():
        if overloads:
            words.scoped[f"{namespace}::{name}"] = of_overloads(overloads)
    words.methods[namespace] = {}
    for name, owners in facts.functions.items():
        by_class = {owner: of_overloads(overloads) for owner, overloads in owners.items()}
        if free_function := by_class.pop("", None):
            words.scoped[f"{namespace}::{name}"] = free_function
        if by_class:
            words.methods[namespace][name] = by_class


def build_vocabulary(api: Api) -> Vocabulary:
    words = Vocabulary(name_macros={f"{name.upper()}_EXTENSION_NAME": name for name in api.extensions})
    words.registered = set(api.symbols)
    words.vendors = {name.split("_")[1].upper() for name in api.extensions if "_" in name}
    for name, symbol in api.bound():
        # Code that names an error only prepares for it, and runs where the error cannot occur.
        if not any("::ErrorCode::" in cpp for cpp in symbol.cpp):
            _add_symbol(words, name, symbol)
    for name, origins in type_origins(api).items():
        _add(words.c, name, (simplest(origins),))
        words.passive.add(name)
        if not isinstance(type_ := api.types[name], Handle):
            _add(words.scoped, f"clef::{type_.cpp}", (simplest(origins),))
            words.passive.add(f"clef::{type_.cpp}")
    for name, extension in api.extensions.items():
        if extension.table:
            _add(words.scoped, f"api::{extension.table.cpp}", ((name,),))
            _add(words.headers, extension.table.header, ((name,),))
    # An older registry lacks some of the versions and extensions that the classes are written for.
    known = {*api.versions, *api.extensions}
    for header, origins in handwritten().headers.items():
        _add(words.headers, header, (simplest(known.intersection(origins)),))
    for name, origins in handwritten().names.items():
        _add(words.scoped, f"clef::{name}", (simplest(known.intersection(origins)),))
    _add_wrapper(words, api, "clef", "clef")
    _add_wrapper(words, api, "cl", "opencl_hpp")
    return words
