// What Clef knows of a program's parameters, beyond what the driver tells. A note is text, which the program cache
// stores as it is. Its lines are:
//
//   "\nkernel index address access qualifiers\tname\ttype"   a parameter; Intel's runtime describes none of a binary's
//   "\n=type\tsize alignment built-in"                       a typedef or a struct, and the built-in type it is, if any
//   "\n!binary"                                              it was made from a binary, though it has a source
//
// A second note, which is never stored, lists the kernels that can be launched in parts.
#pragma once

#include <clef/detail/base/old.hpp>
#include <clef/detail/query/ask.hpp>

#include <cstring>
#include <new>
#include <string_view>

namespace clef::detail {

/// Which of a program's two notes is meant.
enum class NoteOn { parameters, splitting };

/// A program's note. A Program is nothing but its handle, and few drivers say when one dies, so a note stays until
/// another program is made at the same address. Notes hold no pointer to code, so any shared library may be unloaded.
struct ProgramNote {
    ProgramNote* next;
    cl_program program;
    NoteOn subject;
    /// Tells the program from a later one at its address that was built without Clef.
    std::size_t fingerprint = 0;
    char* text = nullptr;
};

inline constexpr const char* binary_line = "\n!binary";

CLEF_SHARED inline ProgramNote* program_notes = nullptr;
CLEF_SHARED inline std::atomic<bool> program_notes_lock{};

/// The entry for a program's address, if there is one. The caller holds the lock.
CLEF_OLD_COLD inline ProgramNote* entry_at(cl_program program, NoteOn subject) noexcept {
    ProgramNote* note = program_notes;
    while (note && (note->program != program || note->subject != subject)) {
        note = note->next;
    }
    return note;
}

/// A hash of what a program was built from. It is 0 if the driver fails.
CLEF_OLD_COLD inline std::size_t fingerprint_of(cl_program program) noexcept {
    Attempt attempt;
    const char* text = ask_lent<ProgramInfo::source>(attempt, program);
    if (offers<c::GetKernelArgInfo>(attempt, program)) { // Both came with OpenCL 1.2.
        text = attempt.format("%s\n%s", text, ask_lent<ProgramInfo::kernel_names>(attempt, program));
    }
    for (cl_device_id device : ask_lent<ProgramInfo::devices>(attempt, program)) {
        text = attempt.format("%s\n%p %s", text, static_cast<void*>(device),
                              ask_lent<ProgramBuildInfo::options>(attempt, program, device));
    }
    return attempt.failed() || attempt.has_run_out() ? 0 : std::hash<std::string_view>{}(text);
}

/// Drops the notes of a program that is being built anew, or of an earlier one at its address.
CLEF_OLD_COLD inline void forget_note(cl_program program) noexcept {
    const Lock lock{program_notes_lock};
    for (ProgramNote* note = program_notes; note; note = note->next) {
        if (note->program == program) {
            delete[] note->text;
            note->text = nullptr;
        }
    }
}

/// Gives a program that was just made, having dropped the notes of any earlier one at its address.
CLEF_OLD_INLINE cl_program without_notes(cl_program program) noexcept {
    forget_note(program);
    return program;
}

/// Keeps a copy of the text as a built program's note. Gives whether it could.
CLEF_OLD_COLD inline bool keep_note(cl_program program, const char* text,
                                    NoteOn subject = NoteOn::parameters) noexcept {
    const std::size_t fingerprint = fingerprint_of(program);
    const std::size_t size = std::strlen(text) + 1;
    const Lock lock{program_notes_lock};
    ProgramNote* note = entry_at(program, subject);
    if (!note) {
        note = new (std::nothrow) ProgramNote{program_notes, program, subject};
        program_notes = note ? note : program_notes;
    }
    char* const copy = note && fingerprint != 0 ? new (std::nothrow) char[size] : nullptr;
    if (copy) {
        delete[] note->text;
        note->text = static_cast<char*>(std::memcpy(copy, text, size));
        note->fingerprint = fingerprint;
    }
    return copy != nullptr;
}

/// A copy of the program's note, or null if it has none. Intel's runtime crashes if that is a binary yet to be built.
CLEF_OLD_COLD inline const char* note_of(Scratch& scratch, cl_program program,
                                         NoteOn subject = NoteOn::parameters) noexcept {
    const char* text = nullptr;
    std::size_t fingerprint = 0;
    {
        const Lock lock{program_notes_lock};
        if (const ProgramNote* const note = entry_at(program, subject); note && note->text) {
            text = scratch.format("%s", note->text);
            fingerprint = note->fingerprint;
        }
    }
    return text && fingerprint == fingerprint_of(program) ? text : nullptr;
}

/// What follows `start` in a note, which may be null. It is null if no line starts so.
CLEF_OLD_COLD inline const char* rest_of_line(Scratch& scratch, const char* note, const char* start) noexcept {
    const char* rest = note ? std::strstr(note, start) : nullptr;
    if (!rest) {
        return nullptr;
    }
    rest += std::strlen(start);
    return scratch.format("%.*s", static_cast<int>(std::strcspn(rest, "\n")), rest);
}

} // namespace clef::detail
