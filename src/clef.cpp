// The compiled library: every body in include/clef/impl, once. Files that use it define CLEF_COMPILED.
#ifndef CLEF_COMPILED
#define CLEF_COMPILED
#endif
#define CLEF_DEFINE_BODIES 1

#include <clef/algorithms.hpp>
#include <clef/clef.hpp>
#include <clef/detail/ext/recording.hpp>
#include <clef/detail/ext/usm_heap.hpp>
#include <clef/detail/reflect/any_question.hpp>
#include <clef/kernel_set.hpp>
#include <clef/pinned.hpp>
#include <clef/pool.hpp>
#include <clef/profiler.hpp>
#include <clef/program_cache.hpp>
#include <clef/sanitizer.hpp>
#include <clef/source.hpp>
#include <clef/staging.hpp>
