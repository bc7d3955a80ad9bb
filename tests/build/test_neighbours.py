"""Clef compiles beside headers that claim common names."""

import platform
from pathlib import Path

import pytest
from compiler import COMPILED, Compiler

# In this order, since opencl.hpp itself doesn't compile after Xlib.h.
SYSTEM_HEADERS = """
#define CL_HPP_TARGET_OPENCL_VERSION 300
#include <CL/opencl.hpp>
#include <X11/Xlib.h>
"""
# detail/khronos.hpp sets the include guards of the intrinsics for a while. They must all still arrive.
INTRINSICS = """
#include <immintrin.h>
inline __m256i twice(__m256i value) { return _mm256_add_epi32(value, value); }
inline __m128 twice(__m128 value) { return _mm_add_ps(value, value); }
"""
CLEF = "#include <clef/clef.hpp>\n"


@pytest.mark.parametrize("clef_is_first", [False, True])
def test_clef_compiles_beside_xlib_opencl_hpp_and_intrinsics(
    compiler: Compiler, clef_is_first: bool, tmp_path: Path
) -> None:
    is_x86 = platform.machine() in ("x86_64", "AMD64")
    # Each compiler has intrinsics of its own, but the slow system headers are the same for both.
    neighbours = INTRINSICS * is_x86 + SYSTEM_HEADERS * (compiler.program == "g++")
    use = "inline __m128 lanes(cl_float4 vector) { return vector.v4; }\n" * is_x86
    use += "inline bool has_images() { return clef::default_device().image_support(); }\n"
    source = tmp_path / "neighbours.cpp"
    source.write_text((CLEF + neighbours if clef_is_first else neighbours + CLEF) + use)
    # Only a header that comes first can spoil Clef's bodies.
    compiler.check_syntax(str(source), *["-mavx2"] * is_x86, *[COMPILED] * clef_is_first)
