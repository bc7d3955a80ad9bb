"""The vendors whose compilers take code that no other does, and how code and reports name them."""

import re
from typing import NamedTuple

from clefgen.audit.device import Device

PREFIX = "VENDOR_"
UNKNOWN = f"{PREFIX}UNKNOWN"
"""The compiler of assembly or built-ins that the audit can't place. No report tells of it."""


class Vendor(NamedTuple):
    title: str
    words: str
    """How a program tells its devices: by its names, or by its number on the PCI bus."""
    built_ins: tuple[str, ...]
    """How the names of its built-in functions start."""
    macros: str
    """What only its compiler predefines."""
    extension: str
    """What only a device with its compiler lists."""
    products: str
    """The names of its GPUs. Under another driver, such a device may or may not take the code."""
    assembly: str = ""


# The key is the second word of the vendor's extensions.
VENDORS = {
    "amd": Vendor(
        "AMD",
        r"amd|advanced micro|0x1002|radeon",
        ("amd_", "__builtin_amdgcn_", "__ockl_", "__ocml_", "__llvm_amdgcn_", "__hsail_", "__amdil_"),
        r"__AMD(?:GCN|GPU)?__",
        r"cl_amd_device_attribute_query",
        r"Radeon|Instinct|FirePro|gfx[0-9]",
        r"\b(?:v|s|ds|buffer|flat|global)_[a-z]|amdgcn",
    ),
    "apple": Vendor("Apple", r"apple", (), r"", r"cl_APPLE_\w+", r"Apple"),
    "arm": Vendor("Arm", r"arm(?![a-z])|mali", ("arm_",), r"", r"cl_arm_core_id", r"Mali|Immortalis"),
    "img": Vendor("Imagination", r"powervr|imagination", ("img_",), r"", r"cl_img_\w+", r"PowerVR"),
    "intel": Vendor(
        "Intel",
        r"intel|0x8086",
        ("intel_", "__builtin_IB_"),
        r"",
        r"cl_intel_driver_diagnostics",
        r"Intel.*(?:Graphics|Arc|GPU)",
        r"\(M[0-9](?:_NM)?,|\.decl\b",
    ),
    "nv": Vendor(
        "NVIDIA",
        r"nv(?:idia)?(?![a-z])|0x10de",
        ("__nvvm_", "__nv_", "__builtin_ptx_"),
        r"__NV_CL_C_VERSION|__NVPTX__|__PTX__",
        r"cl_nv_compiler_options",
        r"NVIDIA|GeForce|Quadro|Tesla",
        r"\.[busf](?:8|16|32|64)\b|\b(?:bar|barrier|membar|fence|prefetch|wmma)\.|nvvm",
    ),
    "qcom": Vendor("Qualcomm", r"qcom|qualcomm|adreno", ("qcom_",), r"", r"cl_qcom_\w+", r"Adreno"),
}
# Clang's built-ins for processors and for SPIR-V, which a driver may pass on.
_PROCESSOR_BUILT_INS = (
    "__builtin_ia32_",
    "__builtin_neon_",
    "__builtin_arm_",
    "__builtin_altivec_",
    "__builtin_riscv_",
    "__builtin_hexagon_",
    "__builtin_ppc_",
    "__builtin_s390_",
    "__builtin_sve_",
    "__spirv_",
)
BUILT_IN_PREFIXES = (*_PROCESSOR_BUILT_INS, *(prefix for vendor in VENDORS.values() for prefix in vendor.built_ins))


def compiler_of(key: str) -> str:
    return f"{PREFIX}{key.upper()}"


def key_of(capability: str) -> str:
    """The vendor in the name of an extension or a compiler: nv for cl_nv_create_buffer and for VENDOR_NV."""
    return capability.removeprefix("cl_").removeprefix(PREFIX).partition("_")[0].lower()


def title(compiler: str) -> str:
    vendor = VENDORS.get(key_of(compiler))
    return f"{vendor.title}'s compiler" if vendor else "the compiler that this code is written for"


def for_built_in(name: str) -> str | None:
    if name.startswith(_PROCESSOR_BUILT_INS):
        return UNKNOWN
    return next((compiler_of(key) for key, vendor in VENDORS.items() if name.startswith(vendor.built_ins)), None)


def for_macro(name: str) -> str | None:
    return next((compiler_of(key) for key, vendor in VENDORS.items() if re.fullmatch(vendor.macros, name)), None)


def for_assembly(text: str) -> str:
    keys = (key for key, vendor in VENDORS.items() if vendor.assembly and re.search(vendor.assembly, text, re.I))
    return next(map(compiler_of, keys), UNKNOWN)


def has_compiler(device: Device, compiler: str) -> bool | None:
    vendor = VENDORS.get(key_of(compiler))
    if vendor is None:
        return None
    if any(re.fullmatch(vendor.extension, name) for name in device.own.extensions):
        return True
    return None if re.search(vendor.products, device.own.name) else False
