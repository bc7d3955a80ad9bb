"""A verdict is a claim: each kind of code that hides a need, or only seems to have one, gets the right one."""

import base64
import re
import zlib
from pathlib import Path

import pytest
from audit_runner import vocabulary

from clefgen.audit.source.files import CodeBase
from clefgen.audit.source.scan import scan_code
from clefgen.audit.source.text import File
from clefgen.audit.verdict import judge

RUNS, LACKS, NOT_KNOWN = "runs", "lacks", "not known"
WIDE_TEXT = "kernel void k(global double* x) { x[0] *= x[0]; }\n"
WORDS = {
    "WIDE_KERNEL": '"kernel void k(global double* x) { x[0] *= x[0]; }"',
    "PLAIN_KERNEL": '"kernel void k(global float* x) { x[0] *= x[0]; }"',
    "HAS": 'strstr(extensions(d), "cl_khr_fp64")',
    "WARP": "clGetDeviceInfo(d, CL_DEVICE_WARP_SIZE_NV, 4, &lanes, NULL)",
}
HELPERS = """
cl_device_id first_device(void) { cl_platform_id p; clGetPlatformIDs(1, &p, NULL); return device_of(p); }
const char* extensions(cl_device_id d) {
    static char names[999];
    clGetDeviceInfo(d, CL_DEVICE_EXTENSIONS, 999, names, NULL);
    return names;
}
void build(cl_device_id d, const char* text, const char* options) {
    cl_program program = clCreateProgramWithSource(context, 1, &text, NULL, NULL);
    if (clBuildProgram(program, 1, &d, options, NULL, NULL) != CL_SUCCESS) exit(1);
}
"""


def bare_device(name):
    """OpenCL 1.2 and OpenCL C 3.0, and nothing that is optional."""
    return re.fullmatch(r"CL_VERSION_1_.|OPENCL_C_(1_.|3_0)", name) is not None


def judged(files, has=bare_device, *, with_clang=False, **defines):
    texts = {name: re.sub(r"\w+", lambda word: WORDS.get(word[0], word[0]), text) for name, text in files.items()}
    scan = scan_code(vocabulary(), CodeBase([File(Path(name), text) for name, text in texts.items()]), defines)
    scan.clang = scan.clang if with_clang else None
    return judge(scan, "", has)


def program(body, before="", other="", **files):
    """`other` is another file of host code. In the names of further files, _ stands for the dot."""
    main = f"{before}\nint main(int argc, char** argv) {{\ncl_device_id d = first_device();\n{body}\nreturn 0;\n}}\n"
    named = {".".join(name.rsplit("_", 1)): text for name, text in files.items()}
    return {"main.cpp": main, "other.cpp": other, "helpers.cpp": HELPERS, **named}


EITHER = 'build(d, WIDE_KERNEL, ""); else build(d, PLAIN_KERNEL, "");'
WIDTH = "enum width { NARROW, WIDE };\n"
PLAIN = 'build(d, PLAIN_KERNEL, "");'
SHIFT = "kernel void shift(global uint* x) { x[0] = amd_bitalign(x[1], x[0], 7u); }\n"
UNLESS_AMD = "#ifndef cl_amd_media_ops\n{}\n#endif\n".format
AS_FUNCTION = UNLESS_AMD("uint amd_bitalign(uint a, uint b, uint n) { return b >> n | a << (32 - n); }")

FALLBACKS = {
    "an enumerator": program(
        f"if (pick(d) == WIDE) {EITHER}", WIDTH, "width pick(D d) { return HAS ? WIDE : NARROW; }"
    ),
    "its opposite": program(
        f"width w = pick(d); if (w != NARROW) {EITHER}",
        WIDTH,
        "width pick(D d) { if (!HAS) return NARROW; return WIDE; }",
    ),
    "a switch": program(
        f'switch (pick(d)) {{ case Width::wide: build(d, WIDE_KERNEL, ""); break; default: {PLAIN} }}',
        "enum class Width { narrow, wide };",
        "Width pick(D d) { if (HAS) { return Width::wide; } return Width::narrow; }",
    ),
    "a number": program(f"if (bits(d) > 32) {EITHER}", "", "int bits(D d) { int n = 32; if (HAS) n = 64; return n; }"),
    "a member": program(
        f"probe(d, &config); if (config.bits == 64) {EITHER}", "", "void probe(D d, C* c) { c->bits = HAS ? 64 : 32; }"
    ),
    "a pointer": program(
        f"int ok; probe(d, &ok); if (ok) {EITHER}", "", "void probe(D d, int* out) { *out = HAS != NULL; }"
    ),
    "a flag that is cleared": program(f"bool ok = true; if (!HAS) ok = false; if (ok) {EITHER}"),
    "a parameter": program("run(d, HAS != NULL);", "", f"void run(D d, bool exact) {{ if (exact) {EITHER} }}"),
    "a constructor": program(
        f"Gpu gpu(d); if (gpu.precise()) {EITHER}",
        "struct Gpu { Gpu(D d); bool precise() const { return exact_; } bool exact_; };",
        "Gpu::Gpu(D d) : exact_(HAS != nullptr) {}",
    ),
    "an option": program('build(d, read("k.cl"), "-Damd_bitalign=mine");', k_cl=SHIFT),
    "a macro": program(f"if (CAN(d)) {EITHER}", "#define CAN(d) HAS"),
    "a text that is replaced": program(
        'const char* text = WIDE_KERNEL; if (!HAS) text = PLAIN_KERNEL; build(d, text, "");'
    ),
    "a file's name": program(
        'build(d, read(pick(d)), "");',
        "",
        'const char* pick(D d) { if (HAS) return "wide.cl"; return "plain.cl"; }',
        wide_cl=WIDE_TEXT,
        plain_cl="kernel void k() {}",
    ),
    "a file's stem": program(
        'build(d, read(std::string(HAS ? "wide" : "plain") + ".cl"), "");',
        wide_cl=WIDE_TEXT,
        plain_cl="kernel void k() {}",
    ),
    "a class": program(
        "Solver* s = HAS ? (Solver*)new Exact : new Fast; s->prepare(d);",
        "struct Exact : Solver { void prepare(D d); };",
        f'void Exact::prepare(D d) {{ build(d, WIDE_KERNEL, ""); }} void Fast::prepare(D d) {{ {PLAIN} }}',
    ),
    "a function of a header": program('build(d, read("k.cl"), "");', k_cl=f'#include "c.h"\n{SHIFT}', c_h=AS_FUNCTION),
    "a function of a file beside it": program(
        'const char* names[] = {"c.cl", "k.cl"}; build(d, join(names), "");', k_cl=SHIFT, c_cl=AS_FUNCTION
    ),
    "a macro of the includer": program(
        'build(d, read("all.cl"), "");',
        k_cl=SHIFT,
        all_cl=UNLESS_AMD("#define amd_bitalign(a, b, n) b") + '#include "k.cl"',
    ),
}
UNREAD_FALLBACKS = {
    "a table's index": program(
        'build(d, texts[HAS != 0 && fast(d)], "");', "const char* texts[] = {PLAIN_KERNEL, WIDE_KERNEL};"
    ),
    "a mask": program(
        f"if (abilities(d) & 4) {EITHER}", "", "int abilities(D d) { int m = base(); if (HAS) m |= 4; return m; }"
    ),
    "a table of needs": program(
        'for (int i = 0; i < 2; ++i) if (strstr(extensions(d), rows[i].need)) build(d, rows[i].text, "");',
        'Row rows[] = {{"cl_khr_fp64", WIDE_KERNEL}, {"", PLAIN_KERNEL}};',
    ),
    "a build that is tried": program("bool ok = tryCompile(d, WIDE_KERNEL); note(ok);"),
    "a name that speaks of it": program(
        f"if (use_double(d)) {EITHER}", "", "bool use_double(D d) { return tuned(ask(d, CL_DEVICE_VENDOR)); }"
    ),
    "a second try": program("if (!attempt(d, WIDE_KERNEL)) attempt(d, PLAIN_KERNEL);"),
    "a handler in a caller": program(
        f"try {{ exact(d); }} catch (...) {{ {PLAIN} }}", "", 'void exact(D d) { build(d, WIDE_KERNEL, ""); }'
    ),
    "a file that nothing names": program('build(d, read("k.cl"), "");', k_cl="kernel void k() {}", old_cl=WIDE_TEXT),
    "a file that may be joined": program('add("c.cl"); add("k.cl");', k_cl=SHIFT, c_cl=AS_FUNCTION),
}


@pytest.mark.parametrize("name", FALLBACKS)
def test_a_fallback_is_followed(name):
    assert judged(FALLBACKS[name]).verdict == RUNS


@pytest.mark.parametrize("name", UNREAD_FALLBACKS)
def test_what_may_be_a_fallback_is_not_known_and_names_its_line(name):
    verdict = judged(UNREAD_FALLBACKS[name])
    assert verdict.verdict == NOT_KNOWN
    assert all(one.decided_at for one in verdict.not_known)


@pytest.mark.parametrize(
    "files",
    [
        program(f"if (pick(d) == NARROW) {EITHER}", WIDTH, "width pick(D d) { return HAS ? WIDE : NARROW; }"),
        program(f"if (pick(d) == WIDE) {EITHER}", WIDTH, "width pick(D d) { return WIDE; }"),
        program('if (HAS) puts("precise"); if (argc > 0) build(d, WIDE_KERNEL, "");'),
        program('try { build(d, WIDE_KERNEL, ""); } catch (Error& e) { std::cerr << e.what(); }'),
    ],
)
def test_a_choice_that_spares_no_device_is_no_fallback(files):
    assert judged(files).verdict == LACKS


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
        ("shared_memory(c);", "a wrapper that nothing calls"),
    ],
)
def test_a_call_through_a_loader_is_a_use(call, loader):
    assert judged(program(f"load(); {PLAIN} {call}", other=LOADERS[loader])).verdict == LACKS


def test_any_function_of_a_library_may_be_called():
    assert judged({"lib.c": LOADERS["a wrapper that nothing calls"], "tool.c": "int main() {}"}).verdict == LACKS


@pytest.mark.parametrize(
    ("setting", "test"),
    [
        ("#define EXACT N", "EXACT"),
        ("#define EXACT (N && FAST)\n#define FAST 1", "EXACT"),
        ("#define BITS (32 << N)", "BITS == 64"),
        ("#define LOW 0\n#define HIGH 1\n#define MODE N", "MODE == HIGH"),
        ("#define EXACT N", "EXACT && argc > 0"),
        ("constexpr bool exact = N;", "exact"),
        ("static const int kExact = N;", "kExact != 0"),
        ("enum { EXACT = N };", "EXACT"),
        ("#define EXACT N\nstatic int wants_exact() { return EXACT; }", "wants_exact()"),
    ],
)
@pytest.mark.parametrize(("value", "verdict"), [("0", RUNS), ("1", LACKS)])
def test_a_setting_switches_code_off_and_on(setting, test, value, verdict):
    config = re.sub(r"\bN\b", value, setting)
    assert judged(program(f"if ({test}) {EITHER}", '#include "config.h"', config_h=config)).verdict == verdict


@pytest.mark.parametrize(
    ("config", "verdict"), [("/* #define EXACT */", RUNS), ("#define EXACT", LACKS), ("", NOT_KNOWN)]
)
def test_a_setting_that_is_commented_out_is_off(config, verdict):
    assert judged(program('#ifdef EXACT\nbuild(d, WIDE_KERNEL, "");\n#endif', config)).verdict == verdict


@pytest.mark.parametrize(("body", "verdict"), [("", RUNS), ("do {} while (0)", RUNS), ("x", LACKS)])
def test_a_macro_may_drop_its_argument(body, verdict):
    assert judged(program('VERIFY(build(d, WIDE_KERNEL, ""));', f"#define VERIFY(x) {body}")).verdict == verdict


@pytest.mark.parametrize(
    ("body", "when_off"),
    [
        (f"int exact = EXACT; if (exact) {EITHER}", RUNS),
        ('switch (EXACT) { case 1: build(d, WIDE_KERNEL, ""); }', RUNS),
        ('while (EXACT) build(d, WIDE_KERNEL, "");', RUNS),
        ('for (int i = 0; i < EXACT; ++i) build(d, WIDE_KERNEL, "");', NOT_KNOWN),
    ],
)
def test_a_setting_outside_an_if(body, when_off):
    assert [judged(program(body, f"#define EXACT {value}")).verdict for value in (0, 1)] == [when_off, LACKS]


@pytest.mark.parametrize(
    "body", [f"int exact = EXACT; if (exact) {EITHER}", 'switch (EXACT) { case 1: build(d, WIDE_KERNEL, ""); }']
)
def test_a_build_may_override_a_default(body):
    files = program(body, "#ifndef EXACT\n#define EXACT 0\n#endif")
    assert [judged(files, **given).verdict for given in ({}, {"EXACT": None}, {"EXACT": "1"})] == [
        NOT_KNOWN,
        RUNS,
        LACKS,
    ]


def test_a_setting_of_the_build_is_not_known_until_its_flag_is_given():
    files = program(f"if (USE_EXACT) {EITHER}")
    (open_,) = judged(files).not_known
    assert (open_.decided_at, open_.flags) == (["main.cpp:4"], ["-D USE_EXACT or -U USE_EXACT"])
    assert [judged(files, USE_EXACT=value).verdict for value in ("0", "1")] == [RUNS, LACKS]


TYPED = "kernel void k(global REAL* x) { x[0] *= x[0]; }"
IF_WIDE = f"#if BITS == 64\n{WIDE_TEXT}#endif\n"
TEXT_OF = "#define SPELL(x) #x\n#define TEXT_OF(x) SPELL(x)\n"
PRINTED = 'char o[99]; sprintf(o, "-DN=%d -D{}", 4, {}); build(d, read("k.cl"), o);'.format


@pytest.mark.parametrize(
    ("body", "config", "kernel"),
    [
        ('build(d, read("k.cl"), "-DREAL=" TEXT_OF(SAMPLE));', f"{TEXT_OF}#define SAMPLE TYPE", TYPED),
        ('build(d, read("k.cl"), "-D REAL=" NAME " -w");', '#define NAME "TYPE"', TYPED),
        (PRINTED("REAL=%s", "NAME"), '#define NAME "TYPE"', TYPED),
        (PRINTED("BITS=%d", "WIDTH"), "#define WIDTH SIZE", IF_WIDE),
        ('build(d, read("k.cl"), "-DBITS=" + std::to_string(WIDTH));', "#define WIDTH SIZE", IF_WIDE),
        ('build(d, "kernel void k(global " NAME "* x) {}", "");', '#define NAME "TYPE"', ""),
        (f'build(d, TEXT_OF({TYPED}), "");', f"{TEXT_OF}#define REAL TYPE", ""),
        ('build(d, read("k.cl"), "");', "", f"#ifndef BITS\n#define BITS SIZE\n#endif\n{IF_WIDE}"),
        ('build(d, read("k.cl"), "");', "#define BITS SIZE", '#include "config.h"\n#include "part.cl"'),
    ],
)
@pytest.mark.parametrize(("type_", "size", "verdict"), [("float", "32", RUNS), ("double", "64", LACKS)])
def test_a_macro_reaches_a_kernel(body, config, kernel, type_, size, verdict):
    config, kernel = (text.replace("TYPE", type_).replace("SIZE", size) for text in (config, kernel))
    part = IF_WIDE if "part.cl" in kernel else ""
    files = program(body, '#include "config.h"', config_h=config, k_cl=kernel, part_cl=part)
    assert judged(files).verdict == verdict


def test_a_type_that_another_file_names_is_not_missed():
    body = 'build(d, read("k.cl"), (std::string("-DREAL=") + real_name()).c_str());'
    assert judged(program(body, other='auto real_name() { return "double"; }', k_cl=TYPED)).verdict == NOT_KNOWN


def test_a_type_that_only_the_build_gives_is_not_known_until_its_flag_is_given():
    files = program('build(d, read("k.cl"), "-DREAL=" TEXT_OF(PRECISION));', TEXT_OF, k_cl=TYPED)
    verdicts = [judged(files, **given).verdict for given in ({}, {"PRECISION": "float"}, {"PRECISION": "double"})]
    assert verdicts == [NOT_KNOWN, RUNS, LACKS]


def test_more_conditions_than_are_kept_apart_are_no_evidence():
    test = " || ".join(f"defined(MODE_{number})" for number in range(40))
    assert judged({"k.cl": f"#if {test}\n{WIDE_TEXT}#endif"}).verdict == NOT_KNOWN


STOPPERS = """
void give_up(const char* why) { puts(why); exit(1); }
void bail(const char* why) { give_up(why); }
void must(bool ok, const char* why) { if (!ok) throw std::runtime_error(why); }
void examine(cl_int status) { if (status != CL_SUCCESS) bail("failed"); }
void note(cl_int status) { if (status != CL_SUCCESS) puts("failed"); }
#define QUIT(why) do { puts(why); exit(2); } while (0)
#define TRACE(status) note(status)
bool precise(D d) { return HAS != NULL; }
[[noreturn]] void leave(const char* why);
void need(D d, const char* name) { if (!strstr(extensions(d), name)) exit(1); }
void wish(D d, const char* name) { if (!strstr(extensions(d), name)) puts(name); }
void ask_lanes(D d) { last_error = WARP; }
int start(D d) { if (!HAS) return -1; return prepare(d); }
int lanes_status(D d) { return WARP; }
bool lanes_known(D d) { int e = WARP; if (e) return false; return true; }
unsigned asked(D d, int query) { unsigned n; examine(clGetDeviceInfo(d, query, 4, &n, NULL)); return n; }
unsigned tried(D d, int query) { unsigned n = 0; clGetDeviceInfo(d, query, 4, &n, NULL); return n; }
"""


@pytest.mark.parametrize(
    ("body", "verdict"),
    [
        ('if (!HAS) bail("no");', LACKS),
        ('if (!HAS) QUIT("no");', LACKS),
        ('if (!HAS) { give_up("no"); return 0; }', LACKS),
        ('must(HAS, "no");', LACKS),
        ("assert(HAS);", LACKS),
        ("if (!precise(d)) return 1;", LACKS),
        ("if (start(d) != 0) return 1;", LACKS),
        ('if (HAS) { work(); return 0; } puts("no"); return 1;', LACKS),
        ("if (!HAS) goto failed; return 0; failed: return 1;", LACKS),
        ("D best = NULL; for (D d : all) { if (!HAS) continue; best = d; } if (!best) exit(1);", LACKS),
        ('if (!HAS) leave("no");', LACKS),
        ("int rc = 0; if (!HAS) rc = 1; return rc;", LACKS),
        ('need(d, "cl_khr_fp64");', LACKS),
        ('wish(d, "cl_khr_fp64");', RUNS),
        (
            'const char* all[] = {"cl_khr_fp64"}; for (auto one : all) if (!strstr(extensions(d), one)) exit(1);',
            NOT_KNOWN,
        ),
        ("bool ok = true; if (WARP != CL_SUCCESS) ok = false; if (!ok) exit(1);", LACKS),
        ("ask_lanes(d); if (last_error) exit(1);", NOT_KNOWN),
        ("int lanes = 0; WARP; if (lanes == 0) exit(1);", NOT_KNOWN),
        ('if (!HAS) puts("no");', RUNS),
        ('if (start(d) != 0) puts("no");', RUNS),
        ('int e = WARP; puts("asked"); e |= other(); if (e < 0) bail("no");', LACKS),
        ("int e = WARP; examine(e);", LACKS),
        ("examine(WARP);", LACKS),
        ("assert(WARP == CL_SUCCESS);", LACKS),
        ('must(WARP == CL_SUCCESS, "no");', LACKS),
        ("if (WARP == CL_SUCCESS) show(lanes); else abort();", LACKS),
        ("if (lanes_status(d)) return 1;", LACKS),
        ("if (!lanes_known(d)) return 1;", LACKS),
        ("asked(d, CL_DEVICE_WARP_SIZE_NV);", LACKS),
        ("tried(d, CL_DEVICE_WARP_SIZE_NV);", RUNS),
        ("TRACE(WARP);", RUNS),
        ("int e = WARP; e = other(); examine(e);", RUNS),
        ("int e = WARP; if (e != CL_SUCCESS) lanes = 1;", RUNS),
        ("if (lanes_known(d)) show(lanes);", RUNS),
        ("try { asked(d, CL_DEVICE_WARP_SIZE_NV); } catch (...) {}", RUNS),
    ],
)
def test_a_failure_is_followed_to_its_end(body, verdict):
    assert judged(program(f"{PLAIN} {body}", other=STOPPERS)).verdict == verdict


def numbers(data, form="0x{:02x}"):
    return ",\n".join(", ".join(map(form.format, data[at : at + 12])) for at in range(0, len(data), 12))


def characters(text):
    return ", ".join(repr(character) for character in text)


EMBEDDINGS = {
    "hexadecimal": lambda text: f"const unsigned char text[] = {{\n{numbers(text.encode())}\n}};",
    "decimal": lambda text: f"std::array<char, 99> text{{{{{numbers(text.encode(), '{}')}, 0}}}};",
    "casts": lambda text: f"const char text[] = {{{numbers(text.encode(), '(char)0x{:X}')},}};",
    "characters": lambda text: f"const char text[] = {{{characters(text)}}};",
    "escapes": lambda text: "const char* text =\n" + "\n".join(f'"\\x{ord(one):02x}"' for one in text) + ";",
    "octal escapes": lambda text: 'const char* text = "' + "".join(f"\\{ord(one):03o}" for one in text) + '";',
}


@pytest.mark.parametrize("form", [*EMBEDDINGS, "included"])
@pytest.mark.parametrize(("type_", "verdict"), [("float", RUNS), ("double", LACKS)])
def test_a_kernel_in_numbers_is_read(form, type_, verdict):
    text = WIDE_TEXT.replace("double", type_)
    header = EMBEDDINGS[form](text) if form in EMBEDDINGS else 'const char text[] = {\n#include "k.inc"\n};'
    included = "" if form in EMBEDDINGS else numbers(text.encode())
    files = program(f'{PLAIN} build(d, text, "");', '#include "k.h"', k_h=header, k_inc=included)
    assert judged(files).verdict == verdict


PACKED = zlib.compress(WIDE_TEXT.encode())


@pytest.mark.parametrize(
    ("before", "text", "verdict"),
    [
        (f"const char packed[] = {{{numbers(PACKED)}}};", "unpack(packed)", NOT_KNOWN),
        (f'const char* packed = "{base64.b64encode(PACKED).decode()}";', "unpack(packed)", NOT_KNOWN),
        ("extern const char _binary_k_start[];", "_binary_k_start", NOT_KNOWN),
        ("", 'read("mean.txt")', NOT_KNOWN),
        ('#include "mean_cl.h"', "mean_cl", NOT_KNOWN),
        (f"const char samples[] = {{{numbers(PACKED)}}};", "PLAIN_KERNEL", RUNS),
    ],
)
def test_a_program_whose_text_was_not_read_is_not_said_to_run(before, text, verdict):
    assert judged(program(f'{PLAIN} upload(samples); build(d, {text}, "");', before)).verdict == verdict


@pytest.mark.parametrize(
    "made", ["cl::Program p(context, unpack(packed));", "clef::Program::from_il(context, packed);"]
)
def test_the_same_through_a_class(made):
    files = program(f"{PLAIN} {made}", f"const char packed[] = {{{numbers(PACKED)}}};")
    assert judged(files, lambda _: True).verdict == NOT_KNOWN


def in_kernel(statement, before=""):
    return {"k.cl": f"{before}\nkernel void k(global uint* x, global atomic_uint* a) {{\n{statement}\n}}\n"}


PTX = 'asm volatile("mov.u32 %0, %%laneid;" : "=r"(x[0]));'


@pytest.mark.parametrize(
    ("statement", "need"),
    [
        (PTX, "VENDOR_NV"),
        ("x[0] = __nvvm_read_ptx_sreg_laneid();", "VENDOR_NV"),
        ('__asm__("v_add_u32 %0, %0, %0" : "+v"(x[0]));', "VENDOR_AMD"),
        ("x[0] = __builtin_amdgcn_readfirstlane(x[1]);", "VENDOR_AMD"),
        ("x[0] = qcom_dot8_acc(x[1], x[2], 0);", "VENDOR_QCOM"),
        ('__asm("rdtsc" : "=a"(x[0]));', "VENDOR_UNKNOWN"),
        ('asm volatile("" ::: "memory"); x[0] = __builtin_popcount(x[1]);', None),
        (f"#ifdef __NV_CL_C_VERSION\n{PTX}\n#endif", None),
        (f"#ifdef cl_nv_pragma_unroll\n{PTX}\n#endif", None),
        (f"#if PLATFORM == PLATFORM_NVIDIA\n{PTX}\n#endif", None),
        (f"#if IS_NVIDIA\n{PTX}\n#endif", None),
        ("#if __has_builtin(__builtin_amdgcn_s_sleep)\n__builtin_amdgcn_s_sleep(0);\n#endif", None),
        ("atomic_load_explicit(a, memory_order_relaxed);", "__opencl_c_atomic_scope_device"),
        ("atomic_store_explicit(a, min(1u, x[0]), memory_order_relaxed);", "__opencl_c_atomic_scope_device"),
        ("atomic_fetch_add(a, 1u);", "__opencl_c_atomic_order_seq_cst __opencl_c_atomic_scope_device"),
        ("atomic_load_explicit(a, memory_order_relaxed, memory_scope_work_group);", None),
        ("x[0] = x[0] * 5000000000 >> 32;", "__opencl_c_int64"),
        ("x[0] = x[0] * 3ul >> 32;", "__opencl_c_int64"),
        ("x[0] = as_ulong(vload2(0, x)) >> 7;", "__opencl_c_int64"),
        ("x[0] *= 0xFFFFFFFFu; x[1] = 4294967295u;", None),
        ("#ifndef __EMBEDDED_PROFILE__\nx[0] = (ulong)x[0] * x[1] >> 32;\n#endif", None),
        ("static global int count; x[0] = count++;", "__opencl_c_program_scope_global_variables"),
        ("static int count = 0; x[0] = count++;", "__opencl_c_program_scope_global_variables"),
        ("const int table[] = {1, 2}; static constant int other[] = {3}; global uint* p = x;", None),
    ],
)
@pytest.mark.parametrize("with_clang", [False, True])
def test_what_a_kernel_needs_without_naming_it(statement, need, with_clang):
    verdict = judged(in_kernel(statement), with_clang=with_clang)
    assert (verdict.verdict, " ".join(sorted(one.any_of[0] for one in verdict.lacks))) == (
        LACKS if need else RUNS,
        need or "",
    )


@pytest.mark.parametrize(
    ("declaration", "verdict"),
    [
        ("static const int table[] = {1, 2};", LACKS),
        ("const float scale = 2;", LACKS),
        ("static constant int table[] = {1, 2};", RUNS),
        ("__constant static int table[] = {1, 2};", RUNS),
        ("static const sampler_t nearest = 0;", RUNS),
        ("#define ROM constant\nstatic ROM int table[] = {1, 2};", RUNS),
        ("static int twice(int n) { return n * 2; }", RUNS),
    ],
)
def test_a_variable_of_the_program_must_be_constant(declaration, verdict):
    assert judged(in_kernel("", declaration)).verdict == verdict


@pytest.mark.parametrize(
    "statement",
    [
        "x[0] = x[0] * 2654435761 >> 32;",
        "x[0] = upsample(x[0], x[1]) >> 7;",
        "atomic_load_explicit(a, memory_order_acquire, memory_scope_work_group);",
        "atomic_load_explicit(a, memory_order_relaxed, memory_scope_device);",
    ],
)
def test_what_may_compile_without_its_feature_is_not_known(statement):
    assert judged(in_kernel(statement), with_clang=True).verdict == NOT_KNOWN


@pytest.mark.parametrize(
    ("options", "verdict"), [("-cl-std=CL3.0", RUNS), ("", NOT_KNOWN), ("-cl-std=CL3.0 -cl-nv-verbose", LACKS)]
)
def test_the_options_of_a_build_count(options, verdict):
    kernel = in_kernel("atomic_load_explicit(a, memory_order_relaxed, memory_scope_work_group);")
    assert judged(program(f'build(d, read("k.cl"), "{options}");') | kernel).verdict == verdict


def test_an_option_that_is_only_spoken_of_is_not_passed():
    body = 'puts("pass such options as -cl-nv-verbose or -DBITS=64"); if (option == "-DBITS=64") warn();'
    assert judged(program(f'{body} build(d, read("k.cl"), "-DBITS=32");', k_cl=IF_WIDE)).verdict == RUNS


@pytest.mark.parametrize(
    ("test", "verdict"),
    [('strstr(vendor, "NVIDIA")', RUNS), ("!info.nvCompute.empty()", RUNS), ("info.nvCompute.empty()", NOT_KNOWN)],
)
def test_a_vendor_s_code_is_guarded_by_the_host_s_test_of_the_vendor(test, verdict):
    body = f'std::string o; if ({test}) o += " -DUSE_PTX"; build(d, read("k.cl"), o);'
    assert judged(program(body) | in_kernel(f"#ifdef USE_PTX\n{PTX}\n#endif")).verdict == verdict


@pytest.mark.parametrize(
    ("statement", "before", "by_patterns", "by_clang"),
    [
        ("clear(x);", "void clear(uint* p) { *p = 0; }", RUNS, LACKS),
        ("ADD(a, 1u, memory_order_relaxed);", "#define ADD atomic_fetch_add_explicit", RUNS, LACKS),
        ("x[0] = one.n;", "typedef struct { int n; } S; const S one = {1};", RUNS, LACKS),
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
