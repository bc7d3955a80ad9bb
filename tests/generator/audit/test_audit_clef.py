"""The kernels that Clef builds for a program need doubles only where the program asks for them."""

import pytest
from audit_runner import answers, saved
from audit_samples import Card, clef_info
from checkout import ROOT, run

HAS_DOUBLES = 'device.has_feature("fp64")'
KERNELS = """
kernel void move(global REAL* x) { x[0] *= 2; }
#ifdef cl_khr_fp16
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
kernel void sum_half(global half* x) { x[0] += x[1]; }
#endif
"""


@pytest.fixture
def verdict(tmp_path):
    """That for a device without doubles and halves."""

    def of(body, before=""):
        saved(
            tmp_path,
            f"#include <clef/clef.hpp>\n{before}\nint main() {{\nclef::Queue queue;\n{body}\n}}",
            "src/main.cpp",
        )
        report = saved(tmp_path, clef_info([[Card("Plain", {"cl_khr_icd": "1.0.0"})]]))
        return answers("--source", tmp_path / "src", "--report", report)["verdict"][0]["verdict"]

    return of


RANGES = "clef::Algorithms gpu{queue}; clef::Buffer<float> x{c, 9}; clef::Buffer<double> wide{c, 9};"
GENERIC = "template <class T> void sum(clef::Algorithms& gpu) { clef::Buffer<T> v{c, 9}; gpu.reduce(v); }"


@pytest.mark.parametrize(
    ("body", "before", "expected"),
    [
        ("double total = gpu.reduce(x); queue.read(wide);", "", "runs"),
        ('gpu.transform(x, x, "0.5 * x"); gpu.histogram(x, bins, 0.0, 1.0);', "", "runs"),
        ("gpu.gather(ids, wide, wide); gpu.sort_by_key(x, wide);", "", "runs"),
        ("gpu.reduce(wide);", "", "lacks"),
        ("gpu.sort(wide);", "", "lacks"),
        ("gpu.sort_by_key(wide, x);", "", "lacks"),
        ("gpu.async(done).inclusive_scan(wide.slice(1, 2), wide);", "", "lacks"),
        ("gpu.reduce(x, 0.0);", "", "lacks"),
        ('gpu.transform(x, x, "(float)((double)x * x)");', "", "lacks"),
        ('gpu.copy_if(x, x, clef::expr("x > limit").with("limit", 0.5));', "", "lacks"),
        ("auto made = clef::Buffer<Real>{c, 9}; gpu.iota(made);", "using Real = double;", "lacks"),
        ("auto made = clef::Buffer<Real>{c, 9}; gpu.iota(made);", "using Real = float;", "runs"),
        (f"if ({HAS_DOUBLES}) gpu.reduce(wide);", "", "runs"),
    ],
)
def test_the_algorithms_need_doubles_only_for_doubles(verdict, body, before, expected):
    assert verdict(f"{RANGES} {body}", before) == expected


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("sum<float>(gpu); clef::Buffer<double> other{c, 1};", "runs"),
        ("sum<double>(gpu);", "not known"),
        (f"if ({HAS_DOUBLES}) sum<double>(gpu);", "runs"),
    ],
)
def test_an_algorithm_in_a_template(verdict, body, expected):
    assert verdict(f"clef::Algorithms gpu{{queue}}; {body}", GENERIC) == expected


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("sim::Kernels<float> kernels{context}; if (kernels.sum_half) {}", "runs"),
        ("sim::Kernels<double> kernels{context};", "lacks"),
        (f"if ({HAS_DOUBLES}) sim::Kernels<double>{{context}}; else sim::Kernels<float>{{context}};", "runs"),
    ],
)
@pytest.mark.parametrize("with_header", [False, True])
def test_a_template_and_an_optional_kernel_are_options(verdict, tmp_path, body, expected, with_header):
    source = saved(tmp_path, KERNELS, "move.cl" if with_header else "src/move.cl")
    if with_header:
        options = ["--name", "sim", "--template", "REAL=float,double", "--out", tmp_path / "src/sim.hpp"]
        assert run(ROOT, "kernels", *options, source).status == 0
    assert verdict(body) == expected
