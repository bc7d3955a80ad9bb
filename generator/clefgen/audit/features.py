"""The optional features of a device, worked out from whichever queries its report answers.

A feature has the name of its OpenCL C macro, even on a device too old to define the macro, or else the C name of the
query or bit that tells of it. The rules are those of the specification's "OpenCL 3.0 Backwards Compatibility".
"""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from functools import cached_property

from clefgen.audit.origins import Version, numbers

IMAGES = "__opencl_c_images"
IMAGE_WRITES_3D = "__opencl_c_3d_image_writes"
READ_WRITE_IMAGES = "__opencl_c_read_write_images"
DOUBLES = "__opencl_c_fp64"
HALVES = "cl_khr_fp16"
INT64 = "__opencl_c_int64"
SVM = "CL_DEVICE_SVM_COARSE_GRAIN_BUFFER"
SVM_FINE_BUFFER = "CL_DEVICE_SVM_FINE_GRAIN_BUFFER"
SVM_FINE_SYSTEM = "CL_DEVICE_SVM_FINE_GRAIN_SYSTEM"
SVM_ATOMICS = "CL_DEVICE_SVM_ATOMICS"
PIPES = "__opencl_c_pipes"
SUB_GROUPS = "__opencl_c_subgroups"
DEVICE_ENQUEUE = "__opencl_c_device_enqueue"
GENERIC_ADDRESS_SPACE = "__opencl_c_generic_address_space"
WORK_GROUP_FUNCTIONS = "__opencl_c_work_group_collective_functions"
GLOBAL_VARIABLES = "__opencl_c_program_scope_global_variables"
ACQUIRE_RELEASE = "__opencl_c_atomic_order_acq_rel"
SEQUENTIAL_ORDER = "__opencl_c_atomic_order_seq_cst"
DEVICE_SCOPE = "__opencl_c_atomic_scope_device"
ALL_DEVICES_SCOPE = "__opencl_c_atomic_scope_all_devices"
NON_UNIFORM = "CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT"
IL = "CL_DEVICE_IL_VERSION"
COMPILER = "CL_DEVICE_COMPILER_AVAILABLE"

TITLES = {
    COMPILER: "a compiler",
    IMAGES: "images",
    IMAGE_WRITES_3D: "3D image writes",
    READ_WRITE_IMAGES: "read-write images",
    DOUBLES: "doubles",
    HALVES: "halves",
    INT64: "64-bit integers",
    SVM: "SVM",
    SVM_FINE_BUFFER: "fine-grained SVM buffers",
    SVM_FINE_SYSTEM: "system SVM",
    SVM_ATOMICS: "SVM atomics",
    PIPES: "pipes",
    SUB_GROUPS: "sub-groups",
    DEVICE_ENQUEUE: "device enqueue",
    GENERIC_ADDRESS_SPACE: "the generic address space",
    WORK_GROUP_FUNCTIONS: "work-group functions",
    GLOBAL_VARIABLES: "program-scope variables",
    NON_UNIFORM: "non-uniform work-groups",
    IL: "IL programs",
}

_MACRO_PREFIX = "__opencl_c_"
_SVM_BITS = (SVM, SVM_FINE_BUFFER, SVM_FINE_SYSTEM, SVM_ATOMICS)
# What OpenCL 2.x requires and 3.0 makes optional, each with the queries that are true or above zero if it is there.
_OPTIONAL_SINCE_3 = {
    READ_WRITE_IMAGES: ("CL_DEVICE_MAX_READ_WRITE_IMAGE_ARGS",),
    PIPES: ("CL_DEVICE_PIPE_SUPPORT", "CL_DEVICE_MAX_PIPE_ARGS"),
    DEVICE_ENQUEUE: ("CL_DEVICE_MAX_ON_DEVICE_QUEUES",),
    GENERIC_ADDRESS_SPACE: ("CL_DEVICE_GENERIC_ADDRESS_SPACE_SUPPORT",),
    WORK_GROUP_FUNCTIONS: ("CL_DEVICE_WORK_GROUP_COLLECTIVE_FUNCTIONS_SUPPORT",),
    GLOBAL_VARIABLES: ("CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE",),
    NON_UNIFORM: (NON_UNIFORM,),
    IMAGE_WRITES_3D: (),
    ACQUIRE_RELEASE: (),
    SEQUENTIAL_ORDER: (),
    DEVICE_SCOPE: (),
    ALL_DEVICES_SCOPE: (),
}
_SAME_AS_EXTENSION = {DOUBLES: "cl_khr_fp64", IMAGE_WRITES_3D: "cl_khr_3d_image_writes", SUB_GROUPS: "cl_khr_subgroups"}
_TRUTHS = {"True": True, "CL_TRUE": True, "Yes": True, "False": False, "CL_FALSE": False, "No": False}


def _first_known(*answers: bool | None) -> bool | None:
    return next((answer for answer in answers if answer is not None), None)


@dataclass(frozen=True)
class Features:
    """Each answer is True, False, or None where the report doesn't say."""

    version: Version | None
    extensions: Collection[str]
    values: Mapping[str, str]
    """The text of each query that succeeded, by its C name, as the report's tool spells it."""

    def supports(self, name: str) -> bool | None:
        if name in (IMAGE_WRITES_3D, READ_WRITE_IMAGES) and not (images := self.supports(IMAGES)):
            return False if self._on_its_own(name) is False else images
        return self._on_its_own(name)

    def compiles(self, wanted: Version) -> bool | None:
        """Whether the device takes this version of OpenCL C, as in -cl-std."""
        if self.supports(COMPILER) is False:
            return False
        listed, newest = self._listed_c_versions(), self._c_version()
        if wanted in listed or (newest and wanted <= newest):
            return True
        if self.version is None:
            return None
        if wanted > self.version:
            return False
        # CL_DEVICE_OPENCL_C_VERSION leaves 3.0 out unless the device has all of 2.0, but every 3.x device takes it.
        if wanted == (3, 0) or (not newest and (wanted <= (1, 2) or self.version < (3, 0))):
            return True
        return False if listed or (newest and wanted < (3, 0)) else None

    @cached_property
    def macros(self) -> frozenset[str] | None:
        """The feature macros that the device lists. Before 3.0 a driver's answer means nothing."""
        listed = self.values.get("CL_DEVICE_OPENCL_C_FEATURES")
        if listed is None or (self.version and self.version < (3, 0)):
            return None
        return frozenset(re.findall(rf"\b{_MACRO_PREFIX}\w+", listed))

    def _on_its_own(self, name: str) -> bool | None:
        if _SAME_AS_EXTENSION.get(name, name) in self.extensions:
            return True
        if name in _SVM_BITS:
            return self._svm(name)
        if name in _OPTIONAL_SINCE_3:
            return self._optional_since_3(name)
        if name == COMPILER:
            return _first_known(self._truth(COMPILER), self._is_full_profile() or None)
        if name == IMAGES:
            return _first_known(self._truth("CL_DEVICE_IMAGE_SUPPORT"), self._listed(name))
        if name == DOUBLES:
            # A device that has doubles must list cl_khr_fp64, in every version.
            return bool(self._listed(name))
        if name == INT64:
            return "cles_khr_int64" in self.extensions or self._listed(name) or self._is_full_profile()
        if name == SUB_GROUPS:
            return self._required_from((2, 1), self._truth("CL_DEVICE_MAX_NUM_SUB_GROUPS"), self._listed(name))
        if name == IL:
            return self._il()
        return self._required_from((3, 0), self._listed(name)) if name.startswith(_MACRO_PREFIX) else False

    def _required_from(self, first: Version, *evidence: bool | None) -> bool | None:
        """A feature that came with `first` and is optional from 3.0 on. Where the evidence disagrees, it is absent."""
        if self.version and self.version < first:
            # ROCm has called devices OpenCL 1.2 while giving them OpenCL C 2.0 and some of its features.
            return None if (self._c_version() or ()) >= first and False not in evidence else False
        if known := [answer for answer in evidence if answer is not None]:
            return all(known)
        return True if self.version and self.version < (3, 0) else None

    def _optional_since_3(self, name: str) -> bool | None:
        if self.version and self.version < (3, 0) and self.compiles((2, 0)) is False:
            return False
        listed = self._listed(name) if name.startswith(_MACRO_PREFIX) else None
        answer = self._required_from((2, 0), listed, *map(self._truth, _OPTIONAL_SINCE_3[name]))
        # A 3.x device that has 3D image writes must list the extension too.
        return bool(answer) if name == IMAGE_WRITES_3D else answer

    def _svm(self, bit: str) -> bool | None:
        bits = self.values.get("CL_DEVICE_SVM_CAPABILITIES")
        answer = self._truth(bit) if bits is None else bit in bits
        if answer is None and bit != SVM:
            return False if self._svm(SVM) is False else None
        return self._required_from((2, 0), answer)

    def _il(self) -> bool | None:
        languages = _first_known(*(bool(self.values[q]) for q in (IL, f"{IL}_KHR") if q in self.values))
        if "cl_khr_il_program" in self.extensions:
            return languages is not False
        return self._required_from((2, 1), languages)

    def _truth(self, query: str) -> bool | None:
        word = self.values.get(query, "").partition(" ")[0]
        return bool(word.strip("0")) if word.isdecimal() else _TRUTHS.get(word)

    def _listed(self, macro: str) -> bool | None:
        return None if self.macros is None else macro in self.macros

    def _is_full_profile(self) -> bool | None:
        return {"FULL_PROFILE": True, "EMBEDDED_PROFILE": False}.get(self.values.get("CL_DEVICE_PROFILE", ""))

    def _c_version(self) -> Version | None:
        stated = re.match(r"OpenCL\s+C\s+([0-9]{1,4}\.[0-9]{1,4})", self.values.get("CL_DEVICE_OPENCL_C_VERSION", ""))
        return numbers(stated[1]) if stated else None

    def _listed_c_versions(self) -> set[Version]:
        if self.version and self.version < (3, 0):
            return set()
        text = self.values.get("CL_DEVICE_OPENCL_C_ALL_VERSIONS", "")
        packed = [int(number, 16) for number in re.findall(r"0x[0-9a-f]{1,8}\b", text)]
        spelt = re.findall(r"\b([0-9]{1,4}\.[0-9]{1,4})\.[0-9]", text)
        return {(number >> 22, number >> 12 & 0x3FF) for number in packed}.union(map(numbers, spelt))
