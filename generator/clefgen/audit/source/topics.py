"""Tells from its words alone whether a test that can't be read may be about a capability."""

import re

from clefgen.audit import features
from clefgen.audit.capabilities import API, DOUBLES, LANGUAGE, SUB_GROUPS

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
}
_ANY_CAPABILITY = r"extension|feature"
# How programs tell a vendor's devices: by its names, or by its number on the PCI bus.
_VENDORS = {
    "amd": r"amd|advanced micro|0x1002",
    "arm": r"arm(?![a-z])|mali",
    "intel": r"intel|0x8086",
    "nv": r"nv(?:idia)?(?![a-z])|0x10de",
    "qcom": r"qcom|qualcomm|adreno",
}
_ANY = re.compile("|".join([*_TOPICS.values(), _ANY_CAPABILITY, *_VENDORS.values()]), re.I)


def is_about_devices(test: str) -> bool:
    return _ANY.search(test) is not None


def names_a_vendor(macro: str) -> bool:
    return any(names_vendor_of(macro, f"cl_{vendor}_") for vendor in _VENDORS)


def names_vendor_of(test: str, capability: str) -> bool:
    words = _VENDORS.get(capability.removeprefix("cl_").partition("_")[0])
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", "_", test)
    return words is not None and re.search(rf"(?<![a-z])(?:{words})", spaced, re.I) is not None


def may_be_about(test: str, capability: str) -> bool:
    topics = [words for start, words in _TOPICS.items() if capability.startswith(start)]
    return re.search("|".join([*topics, _ANY_CAPABILITY]), test, re.I) is not None
