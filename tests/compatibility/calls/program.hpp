// The frozen program's source, for calls.cpp alone.
#pragma once

// The program may not be edited to please a new warning or lint, and a system header gets neither.
#pragma GCC system_header

#include "compatibility/program/adopted_queue.cpp"
#include "compatibility/program/algorithms.cpp"
#include "compatibility/program/commands.cpp"
#include "compatibility/program/conveniences.cpp"
#include "compatibility/program/devices.cpp"
#include "compatibility/program/empty_objects.cpp"
#include "compatibility/program/extensions.cpp"
#include "compatibility/program/kernel_files.cpp"
#include "compatibility/program/memory.cpp"
#include "compatibility/program/new_memory.cpp"
#include "compatibility/program/profiling.cpp"
#include "compatibility/program/programs.cpp"
#include "compatibility/program/reflection.cpp"
#include "compatibility/program/sanitizing.cpp"
#include "compatibility/program/sharing.cpp"
#include "compatibility/program/speed.cpp"
#include "compatibility/program/streams.cpp"
#include "compatibility/program/values.cpp"
