// Clef: OpenCL for C++20. This header brings every core class.
#pragma once

#include <clef/detail/base/config.hpp>
// The first generated header. A compiler that misses it shows the advice on its line.
#include <clef/version.hpp> // If it isn't found, add Clef's folder generated/ to the include path.
// The classes.
#include <clef/buffer.hpp>
#include <clef/context.hpp>
#include <clef/default_device.hpp>
#include <clef/device.hpp>
#include <clef/event.hpp>
#include <clef/image.hpp>
#include <clef/kernel.hpp>
#include <clef/local.hpp>
#include <clef/pipe.hpp>
#include <clef/platform.hpp>
#include <clef/program.hpp>
#include <clef/queue.hpp>
#include <clef/sampler.hpp>
#include <clef/svm.hpp>
#include <clef/svm_allocator.hpp>
#include <clef/to_string.hpp>
#include <clef/user_event.hpp>
