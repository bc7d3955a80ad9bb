"""A test of the device that may end the program is never taken for one that doesn't."""

import pytest
from audit_programs import LACKS, NOT_KNOWN, PLAIN, RUNS, judged, program

OTHER = """
struct Checker { void operator<<(int status) { if (status) throw status; } };
struct Gate { void operator&=(bool ok) { if (!ok) abort(); } void operator()(bool ok) { if (!ok) abort(); } };
struct Goodbye { ~Goodbye() { exit(1); } };
struct Ticket { Ticket(const char* name, bool ok) { if (!ok) exit(1); } };
struct Hooks { void (*on_missing)(const char*); };
void leave(const char* why) { puts(why); exit(1); }
void say(const char* why) { puts(why); }
void log_at(int level, const char* text) { puts(text); if (level > 2) exit(1); }
void expect(const char* what, bool ok) { if (!ok) leave(what); }
void examine(int status) { if (status) exit(1); }
std::optional<D> pick(D d) { if (!HAS) return std::nullopt; return d; }
Engine* engine_for(D d) { if (!HAS) return nullptr; return new Engine; }
int status_for(D d) { return HAS ? 0 : -1; }
int start(D d) { if (!HAS) return -1; return prepare(d); }
"""


@pytest.mark.parametrize(
    ("body", "verdict"),
    [
        ("int n = HAS ? 1 : throw 1;", LACKS),
        ('int n = !HAS ? throw std::runtime_error("no") : 1;', LACKS),
        ('HAS ? say("yes") : leave("no");', LACKS),
        ("return !HAS;", LACKS),
        ("return HAS ? 0 : 1;", LACKS),
        ("exit(HAS == NULL);", LACKS),
        ("bool ok = HAS; return !ok;", NOT_KNOWN),
        ('void (*stop)(const char*) = leave; if (!HAS) stop("no");', NOT_KNOWN),
        ('auto stop = &leave; if (!HAS) (*stop)("no");', NOT_KNOWN),
        ('if (!HAS) hooks->on_missing("no");', NOT_KNOWN),
        ('if (!HAS) log_at(3, "no");', NOT_KNOWN),
        ('if (!HAS) app_quit("no");', NOT_KNOWN),
        ("if (!HAS) { Goodbye now; }", NOT_KNOWN),
        ('if (!HAS) Goodbye() << "no";', NOT_KNOWN),
        ("Checker check; check << WARP;", NOT_KNOWN),
        ("Checker check; if (!HAS) check << 1;", NOT_KNOWN),
        ("Gate gate; gate &= HAS != NULL;", NOT_KNOWN),
        ("Gate gate; gate(HAS);", NOT_KNOWN),
        ("void (*handle)(int) = examine; handle(WARP);", NOT_KNOWN),
        ('expect("doubles", HAS); expect("a file", argc > 1);', NOT_KNOWN),
        ('Ticket ticket("doubles", HAS);', NOT_KNOWN),
        ('logger.die("doubles", !HAS);', NOT_KNOWN),
        ("pick(d).value();", NOT_KNOWN),
        ("auto chosen = pick(d); use(*chosen);", NOT_KNOWN),
        ("engine_for(d)->run();", NOT_KNOWN),
        ("Engine* e = HAS ? make() : nullptr; e->run();", NOT_KNOWN),
        ("int (*steps[])(D) = {start}; if (steps[0](d)) return 1;", NOT_KNOWN),
        ('if (HAS) say("yes"); else if (argc > 5) say("?"); else exit(1);', NOT_KNOWN),
        ('if (!HAS) { say("no"); if (!lenient) return 1; }', NOT_KNOWN),
        ("if (!HAS) switch (mode) { case 1: break; default: abort(); }", NOT_KNOWN),
        ("if (!HAS && USE_STRICT) exit(1);", NOT_KNOWN),
        ("auto step = work; if (!HAS) step = abort; step();", NOT_KNOWN),
        ("void (*steps[])() = {abort, work}; steps[HAS != NULL]();", NOT_KNOWN),
        ('if (!HAS) do { say("no"); exit(1); } while (0);', NOT_KNOWN),
        ("return status_for(d);", NOT_KNOWN),
        ("std::optional<D> chosen; if (HAS) chosen = d; chosen.value();", NOT_KNOWN),
        ("int bits = 0; bits |= HAS ? 4 : 0; if ((bits & wanted) != wanted) exit(1);", NOT_KNOWN),
        ("List found; found.push_back(HAS); for (bool one : found) if (!one) exit(1);", NOT_KNOWN),
        ("auto it = std::find_if(a, b, [](D d) { return HAS; }); if (it == b) exit(1);", NOT_KNOWN),
        ("while (!HAS) exit(1);", LACKS),
        ("bool ok = HAS || (exit(1), 0);", LACKS),
        ("Engine* e = nullptr; if (HAS) e = make(); if (HAS) e->run();", RUNS),
        ('void (*tell)(const char*) = say; if (!HAS) tell("no");', RUNS),
        ('std::cout << (HAS != NULL); say(HAS ? "yes" : "no");', RUNS),
        ("if (auto chosen = pick(d)) use(chosen.value());", RUNS),
        ("auto chosen = pick(d); if (chosen) use(chosen.value());", RUNS),
        ("use(pick(d).value_or(d));", RUNS),
        ("if (!HAS) { int e = prepare(d); if (e) exit(1); }", RUNS),
        ("if (!HAS) { examine(prepare(d)); if (prepare(d) != 0) exit(1); }", RUNS),
        ("int n = HAS ? throw 1 : 1;", RUNS),
    ],
)
def test_a_stop_is_followed_or_in_doubt(body, verdict):
    found = judged(program(f"{PLAIN} {body}", other=OTHER))
    assert found.verdict == verdict
    assert all(one.decided_at for one in found.not_known)


@pytest.mark.parametrize("test", ["minor < 2", "(minor == 0 || minor == 1)"])
def test_a_minor_version_refuses_only_the_older_devices(test):
    asked = "char v[99]; clGetDeviceInfo(d, CL_DEVICE_VERSION, 99, v, NULL); int major = v[7] - 48, minor = v[9] - 48;"
    files = program(f"{PLAIN} {asked} if (major == 1 && {test}) exit(1);")
    assert judged(files).verdict == RUNS
    assert judged(files, lambda name: name in ("CL_VERSION_1_0", "CL_VERSION_1_1")).verdict == NOT_KNOWN


@pytest.mark.parametrize(
    ("body", "files", "verdict"),
    [
        ('build(d, "kernel void k(global dou" "ble* x) { x[0] *= 2; }", "");', {}, LACKS),
        ('build(d, "kernel void k(global d"\n"oub" /* ! */"" "le* x) { x[0] *= 2; }", "");', {}, LACKS),
        ('build(d, "kernel void k(global float* double" "d) { }", "");', {}, RUNS),
        ('build(d, read("k.cl"), "-DRE" "AL=" "double");', {"k_cl": "kernel void k(global REAL* x) {}"}, LACKS),
        (PLAIN + 'if (!strstr(extensions(d), "cl_khr_" "fp64")) exit(1);', {}, LACKS),
        ('const char* t[] = {"kernel void k(global dou", "ble* x) { }"}; build(d, t, "");', {}, NOT_KNOWN),
        ('build(d, read("k.cl"), "");', {"k_cl": "#define J(a, b) a##b\nkernel void k(J(dou, ble) x) {}"}, NOT_KNOWN),
    ],
)
def test_a_word_in_two_parts(body, files, verdict):
    assert judged(program(body, **files)).verdict == verdict


@pytest.mark.parametrize(
    ("before", "verdict"),
    [
        ("__attribute__((intel_reqd_sub_group_size(16)))", NOT_KNOWN),
        ("#ifdef cl_intel_required_subgroup_size\n__attribute__((intel_reqd_sub_group_size(16)))\n#endif", RUNS),
        ("constant sampler_t nearest = 0;", NOT_KNOWN),
        ("#ifndef cl_khr_fp64\ntypedef int needs_doubles[-1];\n#endif", LACKS),
        ('#ifndef cl_khr_fp64\n_Static_assert(0, "no");\n#endif', LACKS),
    ],
)
def test_a_kernel_insists_without_a_type_or_a_call(before, verdict):
    assert judged({"k.cl": f"{before}\nkernel void k() {{}}"}).verdict == verdict
