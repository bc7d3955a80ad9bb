"""What code can need and a device can have: a version of OpenCL or of OpenCL C, an extension, or a feature."""

import re
from collections.abc import Iterable

from clefgen.audit import features, vendors
from clefgen.audit.device import Device
from clefgen.audit.origins import Version, numbers, title
from clefgen.model import Api

Choice = tuple[str, ...]
"""Capabilities of which any one is enough."""

API = "CL_VERSION_"
LANGUAGE = "OPENCL_C_"
FIRST_VERSION = "CL_VERSION_1_0"
NEWER_BY_DEFAULT = f"{LANGUAGE}NEWER_BY_DEFAULT"

DOUBLES = "cl_khr_fp64"
IMAGE_WRITES_3D = "cl_khr_3d_image_writes"
SUB_GROUPS = "cl_khr_subgroups"

# These features have two names. Needs go by the extension's, which every version knows.
_FEATURE_OF = {DOUBLES: features.DOUBLES, IMAGE_WRITES_3D: features.IMAGE_WRITES_3D, SUB_GROUPS: features.SUB_GROUPS}
_OTHER_NAMES = {feature: extension for extension, feature in _FEATURE_OF.items()} | {
    "__IMAGE_SUPPORT__": features.IMAGES,
    "cles_khr_int64": features.INT64,
}
# What the specification requires of every device that has the key.
_BRINGS = {
    "cl_khr_integer_dot_product": ("__opencl_c_integer_dot_product_input_4x8bit_packed",),
    IMAGE_WRITES_3D: (features.IMAGES,),
    features.READ_WRITE_IMAGES: (features.IMAGES,),
    features.SVM: (f"{API}2_0",),
    features.SVM_FINE_BUFFER: (features.SVM, f"{API}2_0"),
    features.SVM_FINE_SYSTEM: (features.SVM, f"{API}2_0"),
    features.PIPES: (f"{API}2_0",),
    features.DEVICE_ENQUEUE: (f"{API}2_0",),
}
_VERSION = re.compile(rf"({API}|{LANGUAGE})([0-9]{{1,4}})_([0-9]{{1,4}})")


def canonical(name: str) -> str:
    return _OTHER_NAMES.get(name, name)


def is_feature(name: str) -> bool:
    return name in features.TITLES or name.startswith("__opencl_c_")


def version_of(name: str, family: str) -> Version | None:
    match = _VERSION.fullmatch(name)
    return (int(match[2]), int(match[3])) if match and match[1] == family else None


def version_name(family: str, version: Version) -> str:
    return f"{family}{version[0]}_{version[1]}"


def language_from(version: Version) -> Choice:
    """OpenCL C `version` or later. A device may take 3.0 and not 2.0."""
    return (f"{LANGUAGE}2_0", f"{LANGUAGE}3_0") if (2, 0) <= version < (3, 0) else (version_name(LANGUAGE, version),)


def implies(had: str, wanted: str) -> bool:
    """Whether every device that has the one has the other."""
    for family in (API, LANGUAGE):
        if (newer := version_of(had, family)) and (older := version_of(wanted, family)):
            return newer == older or (newer > older and wanted != f"{LANGUAGE}2_0")
    if wanted.startswith(vendors.PREFIX):
        # Code takes an extension of the vendor for a sign of its compiler.
        return vendors.key_of(had) in vendors.VENDORS and wanted in (
            vendors.compiler_of(vendors.key_of(had)),
            vendors.UNKNOWN,
        )
    return wanted in (had, *_BRINGS.get(had, ()))


def simplest(names: Iterable[str]) -> Choice:
    """Leaves out what implies another of them, and puts versions first. Nothing is less than the first version."""
    choices = set(names)
    if FIRST_VERSION in choices:
        return (FIRST_VERSION,)
    kept = (name for name in choices if not any(implies(name, other) for other in choices - {name}))
    return tuple(sorted(kept, key=lambda name: (not _VERSION.fullmatch(name), name)))


def describe(name: str) -> str:
    if version := version_of(name, LANGUAGE):
        return f"OpenCL C {version[0]}.{version[1]}"
    if name == NEWER_BY_DEFAULT:
        return "OpenCL C 2.0 or later by default"
    if name.startswith(vendors.PREFIX):
        return vendors.title(name)
    if plain := features.TITLES.get(_FEATURE_OF.get(name, name)):
        return f"{plain} ({name})" if name.startswith("cl_") else plain
    return title(name)


def describe_choice(choice: Choice) -> str:
    return " or ".join(map(describe, choice))


def has(api: Api, device: Device, name: str) -> bool | None:
    """None where the device's report doesn't say."""
    if version := version_of(name, API):
        return device.own.version >= version if device.own.version else None
    if version := version_of(name, LANGUAGE):
        # Most 3.x drivers take -cl-std=CL2.0 without listing it, and some don't.
        is_unlisted = version == (2, 0) and not device.compiles(version) and device.compiles((3, 0))
        return None if is_unlisted else device.compiles(version)
    if name == NEWER_BY_DEFAULT:
        return None
    if name.startswith(vendors.PREFIX):
        return vendors.has_compiler(device, name)
    if name == features.INT64:
        # Only a device of the embedded profile may lack them, and that is rare enough to need the report's word.
        return device.supports(name) is not False
    if is_feature(name) and any(
        name in _BRINGS.get(one, ()) for one in device.own.extensions if one not in _FEATURE_OF
    ):
        return True
    if is_feature(name) or name in _FEATURE_OF:
        return device.supports(_FEATURE_OF.get(name, name))
    return device.has(api, name) or _is_required_in_core(api, name, device.own.version)


def _is_required_in_core(api: Api, name: str, version: Version | None) -> bool:
    """What OpenCL 1.1 took into the core has been required ever since."""
    extension = api.extensions.get(name)
    return bool(extension and extension.promoted_to == f"{API}1_1" and version and version >= numbers("1.1"))
