"""Code that nothing names is unused in a program, and may be used in a library that has a main() beside it."""

import pytest
from audit_programs import LACKS, NOT_KNOWN, PLAIN, RUNS, judged, program

from clefgen.audit.source.unnamed_uses import Product

SHARE = "{ clSVMAlloc(c); }"
LIBRARIES = {
    "a function": ("main.cpp", {"lib.h": "void share();", "lib.c": f"void share() {SHARE}"}),
    "a method": ("main.cpp", {"lib.h": f"class Pool {{ void share() {SHARE} }};"}),
    "a virtual method": ("main.cpp", {"lib.h": f"class Pool {{ virtual void share() {SHARE} }};"}),
    "another header": ("main.cpp", {"lib.h": "", "extra.h": f"template <class T> void share() {SHARE}"}),
    "a kernel's text": ("main.cpp", {"lib.h": "const char* exact = WIDE_KERNEL;"}),
    "a helper of an unused function": (
        "main.cpp",
        {"lib.h": "void pool();", "lib.c": f"static void share() {SHARE} void pool() {{ share(); }}"},
    ),
    "no header, and an example": ("examples/main.cpp", {"lib.h": "", "src/lib.c": f"void share() {SHARE}"}),
    "no header, and a test": ("lib_test.cpp", {"lib.h": "", "lib.c": f"void share() {SHARE}"}),
}


def library(name):
    main, files = LIBRARIES[name]
    tree = program(PLAIN, '#include "lib.h"')
    return {main: tree.pop("main.cpp")} | tree | files


@pytest.mark.parametrize("name", LIBRARIES)
def test_a_library_with_a_main_is_not_known_until_its_flag_is_given(name):
    assert judged(library(name)).not_known[0].flags == ["--source-is program or --source-is library"]
    verdicts = [judged(library(name), product=one).verdict for one in (None, Product.PROGRAM, Product.LIBRARY)]
    assert verdicts == [NOT_KNOWN, RUNS, LACKS]


@pytest.mark.parametrize(
    ("before", "body", "verdict"),
    [
        (f"struct A {{ virtual void go(); }}; struct B : A {{ void go() override {SHARE} }};", "run(new B);", LACKS),
        (f"struct A {{ void operator()() {SHARE} }};", "A a; a();", LACKS),
        (f"struct A {{ operator int() {SHARE} }};", "int n = A();", LACKS),
        (f"struct A {{}}; A operator+(A, A) {SHARE}", "A a; a + a;", LACKS),
        (f"struct A {{ A(int) {SHARE} }}; void take(const A&) {{}}", "take(1);", LACKS),
        (f"struct A {{ ~A() {SHARE} }};", "A a;", LACKS),
        (f"struct A {{ A() {SHARE} }} instance;", "", LACKS),
        (f"template <class T> struct A {{ void go() {SHARE} }};", "visit(A<int>());", NOT_KNOWN),
        (f"struct A {{ void on_start() {SHARE} }};", "A a; other_library::run(a);", NOT_KNOWN),
        (f"struct A {{}}; void swap(A&, A&) {SHARE}", "std::sort(all);", LACKS),
        (f"static void done() {SHARE}", "atexit(done);", LACKS),
        (f"static void done() {SHARE} Hooks hooks = {{done}};", "", LACKS),
        (f"#define CALL(name) run_##name()\nstatic void run_svm() {SHARE}", "CALL(svm);", LACKS),
        (f"void from_fortran_() {SHARE}", "", LACKS),
        (f"void left_over() {SHARE}", "", RUNS),
        (f"struct A {{ void left_over() {SHARE} }};", "", RUNS),
    ],
)
def test_a_program_may_run_code_without_calling_it_by_name(before, body, verdict):
    assert judged(program(f"{PLAIN} {body}", before)).verdict == verdict


def test_an_example_s_guard_does_not_speak_for_a_library():
    tree = program(f"{PLAIN} if (HAS) exact(d);")
    files = {"demo/main.cpp": tree.pop("main.cpp"), "lib.c": 'void exact(D d) { build(d, WIDE_KERNEL, ""); }'} | tree
    verdicts = [judged(files, product=one).verdict for one in (None, Product.PROGRAM, Product.LIBRARY)]
    assert verdicts == [NOT_KNOWN, RUNS, LACKS]


def test_a_header_apart_from_those_in_use_is_left_over():
    assert judged(program(PLAIN) | {"notes/old.h": f"void share() {SHARE}"}).verdict == RUNS


def test_a_static_function_may_be_called_by_the_file_that_includes_it():
    assert (
        judged(program(f"{PLAIN} share();", '#include "part.c"', part_c=f"static void share() {SHARE}")).verdict
        == LACKS
    )
