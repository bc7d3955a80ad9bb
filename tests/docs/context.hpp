// The names that the manual's fragments take for granted. A fragment may declare any of them again.
// Names for one page go in its own namespace, such as docs::guide_page. Nothing here is ever linked.
#pragma once

#define CL_HPP_TARGET_OPENCL_VERSION 300
#define CL_HPP_ENABLE_EXCEPTIONS
#include <CL/opencl.hpp>
#include <clef/algorithms.hpp>
#include <clef/clef.hpp>
#include <clef/ext/command_buffer.hpp>
#include <clef/ext/gl.hpp>
#include <clef/ext/semaphore.hpp>
#include <clef/ext/usm.hpp>
#include <clef/source.hpp>

#include <algorithm>
#include <cstdio>
#include <iostream>
#include <optional>
#include <span>
#include <string>
#include <vector>

#define GL_GLEXT_PROTOTYPES
#include <GL/gl.h>

// <GL/glx.h> would bring Xlib's macros to every other fragment.
extern "C" struct GlxContext* glXGetCurrentContext(); // NOLINT(readability-identifier-naming)
extern "C" struct GlxDisplay* glXGetCurrentDisplay(); // NOLINT(readability-identifier-naming)
// These two are from macOS.
extern "C" struct CglContext* CGLGetCurrentContext();      // NOLINT(readability-identifier-naming)
extern "C" struct CglGroup* CGLGetShareGroup(CglContext*); // NOLINT(readability-identifier-naming)

namespace docs {

extern clef::Platform platform;
extern clef::Device device;
extern clef::Context context;
extern clef::Queue queue;
extern clef::Algorithms gpu;
extern clef::Program program;
extern clef::Kernel kernel, saxpy, blur;
extern clef::Event event, done;
extern clef::Buffer<float> x, y;
extern clef::Image image;
extern std::string source, options;
extern std::vector<float> host;
extern std::size_t n, w, h, count, offset;

namespace guide_page {
extern clef::Device first, second;
extern clef::Buffer<float> matrix, in, out;
extern std::vector<float> tile;
extern std::vector<cl_uchar4> pixels;
extern std::vector<cl_uint> words;
extern std::vector<clef::Event> events;
extern std::size_t columns;
extern clef::Kernel producer;
extern clef::Program library;
extern clef::Transfer up;
extern clef::Mapping<float> part;
extern clef::Svm<int> shared;
} // namespace guide_page

namespace errors_and_ownership_page {
extern cl_context made;
} // namespace errors_and_ownership_page

namespace extensions_page {
extern clef::CommandBuffer commands;
extern clef::Event upload;
extern clef::Buffer<float> other;
extern clef::Buffer<cl_ulong> size;
extern clef::Queue producer, consumer;
extern int fd;
} // namespace extensions_page

namespace interop_page {
extern clef::GlSharing gl;
extern clef::Kernel animate;
extern clef::Image frame, output;
extern clef::NDRange range;
extern GLuint vertex_buffer, texture;
} // namespace interop_page

namespace staging_pool_cache_page {
struct Job {
    std::size_t size;
};
extern std::vector<Job> jobs;
extern clef::Kernel step;
extern clef::Buffer<float> total;
} // namespace staging_pool_cache_page

namespace from_opencl_hpp_page {
extern clef::Event a, b;
extern std::vector<cl_uint> il;
} // namespace from_opencl_hpp_page

// The column "With opencl.hpp".
namespace opencl_hpp {
extern cl::Platform platform;
extern cl::Device device;
extern cl::Context context;
extern cl::CommandQueue queue;
extern cl::Program program;
extern cl::Kernel kernel;
extern cl::Event done, a, b;
extern cl::Buffer x, y;
extern std::vector<char> il;
extern std::size_t bytes;
} // namespace opencl_hpp

// What generated/reference/queries.md calls its getters on.
namespace reference {
extern clef::Memory memory;
extern clef::Sampler sampler;
extern clef::Pipe<float> pipe;
extern clef::CommandBuffer command_buffer;
extern clef::MutableLaunch mutable_launch;
extern clef::Semaphore semaphore;
extern clef::Usm<float> usm;
extern clef::GlSharing gl;
extern cl_uint index;
} // namespace reference

} // namespace docs
