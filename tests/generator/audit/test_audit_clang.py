"""Clang's answer about a kernel replaces that of the patterns."""

import pytest
from audit_programs import LACKS, NOT_KNOWN, PLAIN, RUNS, in_kernel, judged, program


@pytest.mark.parametrize(
    ("statement", "before", "by_patterns", "by_clang"),
    [
        ("clear(x);", "void clear(uint* p) { *p = 0; }", RUNS, LACKS),
        ("OP(add)(a, 1u);", "#define OP(name) atomic_fetch_##name", NOT_KNOWN, LACKS),
        ("JOIN(dou, ble) y = 1;", "#define JOIN(a, b) a##b", NOT_KNOWN, LACKS),
        ("", "#pragma OPENCL EXTENSION cl_acme_magic : enable", NOT_KNOWN, RUNS),
        ("", "#pragma OPENCL EXTENSION cl_khr_fp64 : enable", NOT_KNOWN, RUNS),
        ("FIRST(float, double) y = 1;", "#define FIRST(a, b) a", LACKS, RUNS),
        ("x[0] = get_warp_id();", "", RUNS, LACKS),
        # Clang is not asked where a macro is open, and has no answer where the code compiles for no device.
        ("#ifndef FAST\ndouble y;\n#endif", "", NOT_KNOWN, NOT_KNOWN),
        ("#ifdef EXACT\ndouble y;\n#endif", "", NOT_KNOWN, NOT_KNOWN),
        ("double y = defined_elsewhere();", "", LACKS, LACKS),
    ],
)
def test_clang_s_answer_is_preferred(statement, before, by_patterns, by_clang):
    files = in_kernel(statement, before)
    assert [judged(files, with_clang=asked).verdict for asked in (False, True)] == [by_patterns, by_clang]


def test_clang_names_the_feature_and_the_line_in_a_header():
    files = {"k.cl": '#include "part.h"\nkernel void k() {}', "part.h": "typedef struct { int n; } S;\nS one;"}
    (lack,) = judged(files, with_clang=True).lacks
    assert (lack.any_of, lack.file, lack.line) == (("__opencl_c_program_scope_global_variables",), "part.h", 2)


def test_clang_has_no_say_in_what_the_host_needs():
    assert judged(program(f"{PLAIN} if (!HAS) return 1;"), with_clang=True).verdict == LACKS


def test_the_audit_works_without_clang(monkeypatch):
    monkeypatch.setattr("clefgen.audit.source.clang_check.find_spec", lambda _: None)
    assert judged(in_kernel("FIRST(float, double) y;", "#define FIRST(a, b) a"), with_clang=True).verdict == LACKS
