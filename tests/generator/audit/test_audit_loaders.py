"""A program's own loader needs what is called through it, and nothing else."""

import pytest
from audit_programs import LACKS, PLAIN, RUNS, judged, program

SVM_TYPE = "void* (*{})(cl_context, int, size_t, unsigned)".format
LOOK_UP = 'dlsym(library, "clSVMAlloc")'
LOADERS = {
    "prototypes": "extern void* CL_API_CALL\nclSVMAlloc(cl_context, int);\nAPI(void) clSVMFree(cl_context);",
    "pointers of the same name": f"{SVM_TYPE('clSVMAlloc')}; void load() {{ clSVMAlloc = (F){LOOK_UP}; }}",
    "a check of each address": f"void load() {{ api.clSVMAlloc = {LOOK_UP}; if (!api.clSVMAlloc) exit(1); }}",
    "a macro for each": "#define LOAD(f) f = (decltype(f))dlsym(library, #f)\nvoid load() { LOAD(clSVMAlloc); }",
    "a list of macros": "#define ALL(X) X(clFinish, int) \\\n X(clSVMAlloc, void*)\nvoid load() { ALL(LOAD) }",
    "a table": 'Row rows[] = {{"clSVMAlloc", (void**)&p_svm}}; void load() { for (R r : rows) *r.p = dlsym(l, r.n); }',
    "a stub": f"void* clSVMAlloc(cl_context c) {{ static F f = {LOOK_UP}; return f(c); }} void load() {{}}",
    "a forwarder": "void* Api::clSVMAlloc(cl_context c) { return table.clSVMAlloc(c); } void load() {}",
    "a wrapper that nothing calls": "void* shared_memory(cl_context c) { return clSVMAlloc(c); } void load() {}",
    "a macro within a macro": "#define GET(s) dlsym(l, s)\n#define NEED(t, f) t.f = GET(#f)\n"
    "void load() { NEED(api, clSVMAlloc); }",
    "a reference": 'void grab(auto& f, S s) { f = dlsym(l, s); } void load() { grab(svm, "clSVMAlloc"); }',
    "an object": 'Lazy<void*(int)> svm{"clSVMAlloc"}; static Lazy<int> clSVMFree("clSVMFree"); void load() {}',
    "another name": "#define SHARE clSVMAlloc\nvoid load() {}",
    "a pasted prefix": "#define CL(name) cl##name\nvoid load() { keep(CL(SVMAlloc)); }",
    "a method": f"struct Api {{ void* share() {{ return clSVMAlloc(c); }} }}; void load() {{ Api api; {LOOK_UP}; }}",
    "a namespace": "namespace api { void* share() { return clSVMAlloc(c); } } void load() {}",
    "its own constants": "enum { CL_MEM_SVM_FINE_GRAIN_BUFFER = 1024 }; const int CL_DEVICE_UUID = 1; void load() {}",
}


@pytest.mark.parametrize("name", LOADERS)
def test_a_loader_needs_nothing_until_it_is_called(name):
    assert judged(program(f"load(); {PLAIN}", other=LOADERS[name])).verdict == RUNS


@pytest.mark.parametrize(
    ("call", "loader"),
    [
        ("clSVMAlloc(c);", "a stub"),
        ("api.clSVMAlloc(c);", "a check of each address"),
        ("(*clSVMAlloc)(c);", "pointers of the same name"),
        ("p_svm(c);", "a table"),
        ("pfn_clSVMAlloc(c);", "a list of macros"),
        ("CALL(clSVMAlloc, c);", "prototypes"),
        ("svm(c);", "a reference"),
        ("svm(c);", "an object"),
        ("SHARE(c);", "another name"),
        ("CL(SVMAlloc)(c);", "a pasted prefix"),
        ("Api().share();", "a method"),
        ("api::share();", "a namespace"),
        ("auto later = std::bind(clSVMAlloc, c);", "prototypes"),
        ("shared_memory(c);", "a wrapper that nothing calls"),
    ],
)
def test_a_call_through_a_loader_is_a_use(call, loader):
    assert judged(program(f"load(); {PLAIN} {call}", other=LOADERS[loader])).verdict == LACKS


def test_any_function_of_a_library_may_be_called():
    assert judged({"lib.c": LOADERS["a wrapper that nothing calls"], "tool.c": "int main() {}"}).verdict == LACKS


@pytest.mark.parametrize(
    ("call", "other"),
    [
        ("", "__attribute__((constructor)) static void early() { clSVMAlloc(c); }"),
        ("JOIN(run_, svm)();", "#define JOIN(a, b) a##b\nvoid run_svm() { clSVMAlloc(c); }"),
        ('build(d, TEXT(blur), "");', "#define TEXT(name) k##name\nconst char* kblur = WIDE_KERNEL;"),
        ('build(d, dlsym(self, "blur"), "");', "const char blur[] = WIDE_KERNEL;"),
    ],
)
def test_code_may_be_used_though_nothing_names_it(call, other):
    assert judged(program(f"{PLAIN} {call}", other=other)).verdict == LACKS


def test_a_header_that_the_build_includes_shows_by_its_calls():
    assert judged(program(f"{PLAIN} share();", all_h="inline void share() { clSVMAlloc(c); }")).verdict == LACKS


@pytest.mark.parametrize("head", ["struct Job : Thread { void run()", "struct Job { void begin()"])
def test_a_method_may_be_called_without_its_name(head):
    assert judged(program(f"{PLAIN} Job job;", f"{head} {{ clSVMAlloc(c); }} }};")).verdict == LACKS


@pytest.mark.parametrize(
    ("include", "verdict"),
    [("", RUNS), ('#include "old.h"', LACKS), ('#include "Old.H"', LACKS), ("#include PART", LACKS)],
)
def test_a_header_that_nothing_includes_is_no_part_of_a_program(include, verdict):
    header = "struct Old : Base { void run() { clSVMAlloc(c); } };"
    assert judged(program(PLAIN, include, old_h=header)).verdict == verdict
