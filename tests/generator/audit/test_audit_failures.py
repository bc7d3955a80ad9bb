"""A query or a test is a need if its failure ends the program."""

import pytest
from audit_programs import LACKS, NOT_KNOWN, PLAIN, RUNS, judged, program

STOPPERS = """
void give_up(const char* why) { puts(why); exit(1); }
void bail(const char* why) { give_up(why); }
void must(bool ok, const char* why) { if (!ok) throw std::runtime_error(why); }
void examine(cl_int status) { if (status != CL_SUCCESS) bail("failed"); }
void note(cl_int status) { if (status != CL_SUCCESS) puts("failed"); }
#define QUIT(why) do { puts(why); exit(2); } while (0)
#define INSIST(name) if (!strstr(extensions(d), name)) exit(1)
#define INSIST_ON_DOUBLES(d) do { if (!HAS) exit(1); } while (0)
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
        ('HAS || give_up("no");', LACKS),
        ('WARP && give_up("no");', LACKS),
        ("while (WARP != CL_SUCCESS) abort();", LACKS),
        ("if (!HAS) raise(SIGABRT);", LACKS),
        ("if (!HAS) __builtin_trap();", LACKS),
        ('if (!HAS) error(EXIT_FAILURE, 0, "no");', LACKS),
        ('if (!HAS) { puts("no"); exit(0); }', LACKS),
        ('CHECK(HAS) << "no";', LACKS),
        ("auto test = [](cl_int status) { if (status) exit(1); }; test(WARP);", LACKS),
        ("auto stop = [] { exit(1); }; if (!HAS) stop();", LACKS),
        ("auto at = find_if(all, [](D d) { return HAS != NULL; }); if (at == all.end()) return 1;", LACKS),
        ("cl::Device it(d); if (it.getInfo(CL_DEVICE_WARP_SIZE_NV, &n) != CL_SUCCESS) exit(1);", LACKS),
        ("cl::Device it(d); it.getInfo<CL_DEVICE_WARP_SIZE_NV>(&status); examine(status);", LACKS),
        ("cl::Device it(d); it.getInfo<CL_DEVICE_WARP_SIZE_NV>();", RUNS),
        ("int query = CL_DEVICE_WARP_SIZE_NV; examine(clGetDeviceInfo(d, query, 4, &n, NULL));", LACKS),
        ("int query = CL_DEVICE_WARP_SIZE_NV; clGetDeviceInfo(d, query, 4, &n, NULL);", RUNS),
        ('INSIST("cl_khr_fp64");', NOT_KNOWN),
        ("INSIST_ON_DOUBLES(d);", NOT_KNOWN),
        ("if (!HAS) longjmp(start, 1);", NOT_KNOWN),
        ("if (argc > 1 && !HAS) exit(1);", NOT_KNOWN),
        ('if (!HAS) { puts("This needs doubles"); return 0; }', NOT_KNOWN),
        ("int missing = 0; if (!HAS) ++missing; if (missing > 0) return 1;", NOT_KNOWN),
        ('const char* why = NULL; if (!HAS) why = "no"; if (why) bail(why);', NOT_KNOWN),
        ("List good; for (D d : all) if (HAS) good.push_back(d); if (good.empty()) return 1;", NOT_KNOWN),
        ('if (!strstr(extensions(d), "fp64")) exit(1);', NOT_KNOWN),
        ("char v[99]; clGetDeviceInfo(d, CL_DEVICE_VERSION, 99, v, NULL); if (v[7] < '2') exit(1);", NOT_KNOWN),
        ('if (!is_nvidia(d) && !is_amd(d)) bail("no");', NOT_KNOWN),
        ('if (is_nvidia(d)) bail("no");', RUNS),
        ("int found = 0; if (HAS) ++found; if (found) return 1;", RUNS),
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
