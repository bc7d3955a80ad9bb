"""A program that has another way needs nothing, wherever that way is chosen or supplied."""

import pytest
from audit_programs import EITHER, IF_WIDE, LACKS, NOT_KNOWN, PLAIN, RUNS, WIDE_TEXT, judged, program

WIDTH = "enum width { NARROW, WIDE };\n"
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
    "a test that is skipped": program(
        "run(d);", 'void run(D d) { if (!HAS) GTEST_SKIP() << "no"; build(d, WIDE_KERNEL, ""); }'
    ),
    "a lambda": program(f"auto can = [&] {{ return HAS != NULL; }}; if (can()) {EITHER}"),
    "an exit after the job": program(f'if (!HAS) {{ {PLAIN} exit(0); }} build(d, WIDE_KERNEL, "");'),
    "a number in an option": program(
        'sprintf(o, "-DBITS=%d", HAS ? 64 : 32); build(d, read("k.cl"), o);', k_cl=IF_WIDE
    ),
    "a truth in an option": program(
        'bool can = HAS; build(d, read("k.cl"), "-DCAN=" + std::to_string(can));', k_cl=f"#if CAN\n{WIDE_TEXT}#endif"
    ),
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
    "a macro that heads a block": program(
        f'IF_EXACT(d) {{ build(d, WIDE_KERNEL, ""); }} {PLAIN}', "#define IF_EXACT(d) if (HAS)"
    ),
    "a macro that returns": program(
        "run(d);", '#define ONLY_IF(x) if (!(x)) return\nvoid run(D d) { ONLY_IF(HAS); build(d, WIDE_KERNEL, ""); }'
    ),
    "a second operand": program("attempt(d, WIDE_KERNEL) || attempt(d, PLAIN_KERNEL);"),
    "two failures": program("if (!attempt(d, WIDE_KERNEL) && !attempt(d, PLAIN_KERNEL)) return 1;"),
    "a loop of attempts": program("for (auto text : {WIDE_KERNEL, PLAIN_KERNEL}) if (attempt(d, text)) break;"),
    "a table of attempts": program(
        "for (int i = 0; i < 2; ++i) if (attempt(d, texts[i])) break;",
        "const char* texts[] = {WIDE_KERNEL, PLAIN_KERNEL};",
    ),
    "a success that returns": program(
        "make(d);", "P make(D d) { P p = attempt(d, WIDE_KERNEL); if (p) return p; return attempt(d, PLAIN_KERNEL); }"
    ),
    "another function": program(
        "if (first(d) != 0) second(d);",
        "int first(D d) { return attempt(d, WIDE_KERNEL); } int second(D d) { return attempt(d, PLAIN_KERNEL); }",
    ),
    "a map": program('build(d, texts.at(HAS ? 1 : 0), "");', "Map texts = {{0, PLAIN_KERNEL}, {1, WIDE_KERNEL}};"),
    "a structured binding": program(
        f"auto [can, why] = probe(d); if (can) {EITHER}", 'Pair probe(D d) { return {HAS != NULL, "?"}; }'
    ),
    "a part of the name": program(f"if (big(d)) {EITHER}", 'int big(D d) { return !!strstr(extensions(d), "_fp64"); }'),
    "a type that is replaced": program(
        'auto text = read("k.cl"); if (!HAS) replace_all(text, "double", "float"); build(d, text, "");', k_cl=WIDE_TEXT
    ),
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
        program("if (!attempt(d, WIDE_KERNEL) || !attempt(d, PLAIN_KERNEL)) return 1;"),
        program("int err = attempt(d, WIDE_KERNEL); if (err) return err; attempt(d, PLAIN_KERNEL);"),
        program('sprintf(o, "-DBITS=%d", HAS ? 32 : 64); build(d, read("k.cl"), o);', k_cl=IF_WIDE),
        program('try { build(d, WIDE_KERNEL, ""); } catch (Error& e) { std::cerr << e.what(); }'),
    ],
)
def test_a_choice_that_spares_no_device_is_no_fallback(files):
    assert judged(files).verdict == LACKS
