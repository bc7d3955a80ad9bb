"""Past each limit that keeps the cost in step with the code, the verdict is `not known` and never a guess."""

import pytest
from audit_programs import LACKS, NOT_KNOWN, PLAIN, RUNS, in_kernel, judged, program

WIDE = 'build(d, WIDE_KERNEL, "");'


def repeated(text, count):
    return "".join(text.replace("@", str(number)) for number in range(count))


def test_many_early_returns_are_read():
    assert judged(program(repeated(f"if (done_@) return 0; {WIDE}", 300))).verdict == LACKS
    assert judged(program(repeated("if (!HAS) return 0;", 300) + WIDE)).verdict == RUNS


@pytest.mark.parametrize(("count", "verdict"), [(400, LACKS), (600, NOT_KNOWN)])
def test_a_long_chain_of_else_if(count, verdict):
    assert judged(program(repeated("if (a == @) f(); else ", count) + WIDE)).verdict == verdict


@pytest.mark.parametrize(("count", "verdict"), [(90, RUNS), (110, NOT_KNOWN)])
def test_a_status_that_is_mentioned_many_times(count, verdict):
    assert judged(program(f"{PLAIN} int e = WARP;" + repeated("e |= step(@);", count))).verdict == verdict


@pytest.mark.parametrize(("count", "verdict"), [(20, LACKS), (40, NOT_KNOWN)])
def test_many_tests_of_the_device_before_a_use(count, verdict):
    tests = repeated('if (strstr(extensions(d), "cl_khr_other@")) return 0;', count)
    assert judged(program(tests + WIDE)).verdict == verdict


@pytest.mark.parametrize(("value", "verdict"), [(0, RUNS), (1, LACKS)])
def test_the_last_of_many_definitions_decides(value, verdict):
    before = repeated("#undef A\n#define A @\n", 200) + f"#undef A\n#define A {value}"
    assert judged(in_kernel("#if A\ndouble v;\n#endif", before)).verdict == verdict


def test_a_definition_that_is_not_read_may_be_in_force():
    before = "#define A 1\n" + repeated("#if 0\n#undef A\n#endif\n", 200)
    assert judged(in_kernel("#if A\ndouble v;\n#endif", before)).verdict == NOT_KNOWN
