"""Has libclang compile a kernel for a set of features. Importing this module fails where libclang is not installed."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from clang.cindex import Config, Diagnostic, TranslationUnit, TranslationUnitLoadError

from clefgen.audit import features
from clefgen.audit.capabilities import DOUBLES, IMAGE_WRITES_3D, SUB_GROUPS

_FOLDER = "/clefgen-audit"
# Clang wants a feature under both of its names.
_ALSO = {DOUBLES: features.DOUBLES, IMAGE_WRITES_3D: features.IMAGE_WRITES_3D, SUB_GROUPS: features.SUB_GROUPS}
# It refuses a feature without those that it builds on.
_BUILDS_ON = {
    features.PIPES: (features.GENERIC_ADDRESS_SPACE,),
    features.DEVICE_ENQUEUE: (features.GENERIC_ADDRESS_SPACE, features.GLOBAL_VARIABLES),
    features.READ_WRITE_IMAGES: (features.IMAGES,),
    IMAGE_WRITES_3D: (features.IMAGES,),
}


class Error(NamedTuple):
    text: int
    """The index of the text that it is in, or -1."""
    offset: int
    message: str


def is_usable() -> bool:
    """False for other packages of these bindings, which don't bring Clang's headers."""
    return bool(getattr(Config, "resource_dir", None))


def name_of(index: int) -> str:
    """What the texts include each other by."""
    return str(index)


def errors(texts: Sequence[str], defines: Sequence[str], capabilities: Collection[str]) -> list[Error]:
    """Those of the first text, as OpenCL C 3.0 for a device that has only these capabilities."""
    had = [name for name in capabilities if all(one in capabilities for one in _BUILDS_ON.get(name, ()))]
    names = sorted({*had, *(_ALSO[name] for name in had if name in _ALSO)})
    # For SPIR, Clang's header would define most of the extensions' macros whatever the device.
    flags = ["-x", "cl", "-cl-std=CL3.0", "-target", "x86_64-unknown-linux-gnu", "-w", "-fno-spell-checking"]
    flags += ["-isystem", f"{Config.resource_dir}/include", "-ferror-limit=8"]
    flags += ["-Xclang", f"-cl-ext={','.join(['-all', *(f'+{name}' for name in names)])}"]
    flags += [f"-D{name}=1" for name in (*names, *["__IMAGE_SUPPORT__"] * (features.IMAGES in names))]
    flags += [f"-D{define}" for define in defines]
    paths = [f"{_FOLDER}/{name_of(index)}" for index in range(len(texts))]
    try:
        unit = TranslationUnit.from_source(paths[0], flags, list(zip(paths, texts, strict=True)))
    except TranslationUnitLoadError:
        return [Error(-1, 0, "Clang could not read it")]
    found = []
    for one in unit.diagnostics:
        if one.severity >= Diagnostic.Error:
            path = one.location.file.name if one.location.file else ""
            found.append(Error(paths.index(path) if path in paths else -1, one.location.offset, one.spelling))
    return found
