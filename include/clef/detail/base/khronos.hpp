// Includes the Khronos C header.
#pragma once

// Clef works with any target. This only spares users the note that Khronos prints when none is set.
#ifndef CL_TARGET_OPENCL_VERSION
#define CL_TARGET_OPENCL_VERSION 300
#endif

#if defined(__APPLE__) && !__has_include(<CL/cl.h>)
#include <OpenCL/cl.h>
#elif !defined(__GNUC__) || defined(_WIN32)
#include <CL/cl.h>
#else

// cl_platform.h includes the x86 intrinsics, but with GCC and Clang it uses none of them. They are slow to compile,
// with AVX slower than all of Clef, so their include guards are set while it is read. Including them later still works.
// NOLINTBEGIN(readability-identifier-naming)
#ifdef __clang__
#pragma push_macro("__MMINTRIN_H")
#pragma push_macro("__XMMINTRIN_H")
#pragma push_macro("__EMMINTRIN_H")
#pragma push_macro("__IMMINTRIN_H")
#define __MMINTRIN_H
#define __XMMINTRIN_H
#define __EMMINTRIN_H
#define __IMMINTRIN_H
#include <CL/cl.h>
#pragma pop_macro("__MMINTRIN_H")
#pragma pop_macro("__XMMINTRIN_H")
#pragma pop_macro("__EMMINTRIN_H")
#pragma pop_macro("__IMMINTRIN_H")
#else
#pragma push_macro("_MMINTRIN_H_INCLUDED")
#pragma push_macro("_XMMINTRIN_H_INCLUDED")
#pragma push_macro("_EMMINTRIN_H_INCLUDED")
#pragma push_macro("_IMMINTRIN_H_INCLUDED")
#define _MMINTRIN_H_INCLUDED
#define _XMMINTRIN_H_INCLUDED
#define _EMMINTRIN_H_INCLUDED
#define _IMMINTRIN_H_INCLUDED
#include <CL/cl.h>
#pragma pop_macro("_MMINTRIN_H_INCLUDED")
#pragma pop_macro("_XMMINTRIN_H_INCLUDED")
#pragma pop_macro("_EMMINTRIN_H_INCLUDED")
#pragma pop_macro("_IMMINTRIN_H_INCLUDED")
#endif
// NOLINTEND(readability-identifier-naming)

#endif
