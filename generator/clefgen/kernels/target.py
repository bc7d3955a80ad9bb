"""What the check assumes of the device, and the flags that tell Clang."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from clang.cindex import Config, CursorKind, TranslationUnit

# A device that lacks the key lacks these too. For OpenCL C 3.0, Clang refuses a device that has them without it.
_DEPENDENTS = {
    "cl_khr_fp64": ["__opencl_c_fp64"],
    "__opencl_c_fp64": ["cl_khr_fp64"],
    "cl_khr_3d_image_writes": ["__opencl_c_3d_image_writes"],
    "__opencl_c_3d_image_writes": ["cl_khr_3d_image_writes"],
    "__opencl_c_images": ["__opencl_c_read_write_images", "__opencl_c_3d_image_writes", "cl_khr_3d_image_writes"],
    "__opencl_c_generic_address_space": ["__opencl_c_pipes", "__opencl_c_device_enqueue"],
    "__opencl_c_program_scope_global_variables": ["__opencl_c_device_enqueue"],
}


@dataclass(frozen=True)
class Target:
    """What is assumed of the device."""

    std: str | None
    without: Sequence[str]
    address_bits: int

    def flags(self) -> list[str]:
        flags = ["-x", "cl", f"-cl-std={self.std or 'CL1.2'}", "-fparse-all-comments", "-fno-spell-checking"]
        flags += ["-target", "spir64" if self.address_bits == 64 else "spir", "-ferror-limit=0"]
        flags += ["-isystem", f"{Config.resource_dir}/include"]
        # Most drivers hold an older Clang, which only warns of these.
        flags += [f"-Wno-error={name}" for name in ("implicit-int", "incompatible-pointer-types", "int-conversion")]
        # A device may know an extension that Clang doesn't, and the files' text isn't always UTF-8.
        flags += ["-Wno-ignored-pragmas", "-Wno-invalid-source-encoding"]
        for name in dict.fromkeys(each for one in self.without for each in (one, *_DEPENDENTS.get(one, ()))):
            # Clang defines some of these macros itself, and others in its header.
            flags += ["-Xclang", f"-cl-ext=-{name}", f"-D__undef_{name}"]
        return flags


def unknown_to_clang(names: Iterable[str]) -> list[str]:
    """The extensions and features among `names` that Clang never assumes, such as misspelt ones."""
    unknown = list(names)
    if unknown:
        options = TranslationUnit.PARSE_DETAILED_PROCESSING_RECORD
        unit = TranslationUnit.from_source("empty.cl", Target("CL3.0", (), 64).flags(), [("empty.cl", "")], options)
        macros = {one.spelling for one in unit.cursor.get_children() if one.kind == CursorKind.MACRO_DEFINITION}
        unknown = [name for name in unknown if name not in macros]
    return unknown
