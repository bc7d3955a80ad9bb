// The system's graphics headers, and Khronos's headers over them, with none of their macros switched off.
#pragma once

#ifndef CL_TARGET_OPENCL_VERSION
#define CL_TARGET_OPENCL_VERSION 300
#endif

// Their order matters.
// clang-format off
#ifdef _WIN32
#include <windows.h>
#include <d3d9.h>
#include <dxvahd.h>
#include <d3d10_1.h>
#include <d3d11_1.h>
#include <GL/gl.h>
#include <GL/glext.h>
#include <CL/cl_d3d10.h>
#include <CL/cl_d3d11.h>
#include <CL/cl_dx9_media_sharing.h>
#else
#include <EGL/egl.h>
#include <GL/glx.h>
#include <va/va.h>
#include <CL/cl_egl.h>
#include <CL/cl_va_api_media_sharing_intel.h>
#endif
#include <CL/cl_gl.h>
// clang-format on
