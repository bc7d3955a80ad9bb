"""Code that a macro switches off needs nothing, and code that one switches on is seen."""

import re

import pytest
from audit_programs import EITHER, IF_WIDE, LACKS, NOT_KNOWN, PLAIN, RUNS, WIDE_TEXT, judged, program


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
        ("#define exact N", "exact"),
        ("#define LEVEL (N - 1)", "LEVEL - 1 > -2"),
        ("#define LEVEL (010 * N)", "LEVEL == 8"),
        ("#define EXACT (N != CL_FALSE)", "EXACT"),
        ("struct Config { static const bool exact = N; };", "Config::exact"),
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


@pytest.mark.parametrize(
    ("before", "verdict"),
    [
        ('#include "on.h"\n#undef EXACT\n#define EXACT 0', RUNS),
        ('#include "off.h"\n#undef EXACT\n#define EXACT 1', LACKS),
        ('#include "on.h"\n#undef EXACT', RUNS),
        ('#define FAST 1\n#include "either.h"', RUNS),
        ('#define FAST 0\n#include "either.h"', LACKS),
        ('#include "on.h"\n#pragma push_macro("EXACT")\n#undef EXACT\n#pragma pop_macro("EXACT")', NOT_KNOWN),
        ('#include "either.h"', NOT_KNOWN),
    ],
)
def test_headers_count_in_their_order_and_under_their_tests(before, verdict):
    either = '#if FAST\n#include "off.h"\n#else\n#include "on.h"\n#endif'
    body = f'#if EXACT\nbuild(d, WIDE_KERNEL, "");\n#endif\n{PLAIN}'
    files = program(body, before, on_h="#define EXACT 1", off_h="#define EXACT 0", either_h=either)
    assert judged(files).verdict == verdict


@pytest.mark.parametrize(
    ("before", "body", "verdict"),
    [
        ("typedef float real;", f"if (sizeof(real) == 8) {EITHER}", RUNS),
        ("using real = cl_double;", f"if (sizeof(real) == sizeof(double)) {EITHER}", LACKS),
        ("#define ON(x) (WITH_##x)\n#define WITH_EXACT 0", f"if (ON(EXACT)) {EITHER}", NOT_KNOWN),
        ("#define PICK(a, b) b", 'build(d, PICK(WIDE_KERNEL, PLAIN_KERNEL), "");', RUNS),
        ("#define PICK(a, b) a", 'build(d, PICK(WIDE_KERNEL, PLAIN_KERNEL), "");', LACKS),
        ("#define ON 0\n#define MAYBE(x) if (ON) x", 'MAYBE(build(d, WIDE_KERNEL, ""));', NOT_KNOWN),
        ("#define ON 1\n#define MAYBE(x) if (ON) x", 'MAYBE(build(d, WIDE_KERNEL, ""));', LACKS),
        ('#define ON 0\n#define EXACTLY(d) if (ON) build(d, WIDE_KERNEL, "")', "EXACTLY(d);", NOT_KNOWN),
    ],
)
def test_types_and_macros_with_parameters_switch_code_too(before, body, verdict):
    assert judged(program(body, before)).verdict == verdict
