"""Tells from its words alone whether a test that can't be read may be about a capability."""

import re
from functools import lru_cache

from clefgen.audit import features, vendors
from clefgen.audit.capabilities import API, DOUBLES, LANGUAGE, SUB_GROUPS, implies

_VERSIONS = (
    r"(?:version|major).*(?:\b[1-3]|OpenCL)|version.*[^-]>|version.*<|at_?least|(?<![a-z])(?:open)?cl_?c?_?[123]_?[0-2]"
)
_TOPICS = {
    API: _VERSIONS,
    LANGUAGE: _VERSIONS,
    DOUBLES: r"double|fp64",
    features.HALVES: r"half|fp16",
    features.IMAGES: r"(?:has|use|support)\w*image|image\w*support",
    "CL_DEVICE_SVM_": r"svm",
    features.PIPES: r"pipe(?!line)",
    SUB_GROUPS: r"sub_?group",
    "cl_intel_subgroups": r"sub_?group",
    "cl_intel_unified_shared_memory": r"usm",
    "cl_khr_command_buffer": r"command_?buffer",
    "cl_khr_gl_": r"gl_?(?:shar|interop)",
    "cl_khr_int64_": r"atomic",
    features.IL: r"spir",
    vendors.PREFIX: r"tensor|wmma|asm|ptx|gcn|intrinsic",
    features.INT64: r"int64|embedded|full_profile",
}
_ANY_CAPABILITY = r"extension|feature"
_ANY = re.compile(
    "|".join([*_TOPICS.values(), _ANY_CAPABILITY, *(one.words for one in vendors.VENDORS.values())]), re.I
)
_ANY_VENDOR = re.compile(rf"(?<![a-z])(?:{'|'.join(one.words for one in vendors.VENDORS.values())})", re.I)


def is_about_devices(test: str) -> bool:
    return _ANY.search(test) is not None or names_a_vendor(test)


def _spaced(test: str) -> str:
    return re.sub(r"(?<=[a-z])(?=[A-Z])", "_", test)


def names_a_vendor(test: str) -> bool:
    return _ANY_VENDOR.search(_spaced(test)) is not None


def names_vendor_of(test: str, capability: str) -> bool:
    if capability == vendors.UNKNOWN:
        return names_a_vendor(test)
    vendor = vendors.VENDORS.get(vendors.key_of(capability))
    return vendor is not None and re.search(rf"(?<![a-z])(?:{vendor.words})", _spaced(test), re.I) is not None


def tells_of(topic: str, capability: str) -> bool:
    """Whether an answer about the topic may show that a device has the capability."""
    if topic == vendors.PREFIX:
        return capability == vendors.UNKNOWN or vendors.key_of(capability) in vendors.VENDORS
    return capability.startswith(topic) if topic in (API, LANGUAGE) else implies(topic, capability)


@lru_cache(maxsize=4096)
def may_be_about(test: str, capability: str) -> bool:
    topics = [words for start, words in _TOPICS.items() if capability.startswith(start)]
    return re.search("|".join([*topics, _ANY_CAPABILITY]), test, re.I) is not None
