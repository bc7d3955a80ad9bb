"""The verdict for each device, and the gates --check and --allow."""

import re

import pytest
from audit_runner import answers, audit, refusal, saved
from audit_samples import Card, clef_info
from checkout import ROOT

SVM = "void f() {\n clSVMAlloc(); }"


def card(name, version="3.0", extensions=(), **queries):
    values = {f"CL_DEVICE_{query.upper()}": {"value": value} for query, value in queries.items()}
    return Card(name, dict.fromkeys(("cl_khr_icd", *extensions), "1.0.0"), version, values)


@pytest.fixture
def ask(tmp_path):
    def arguments(code, *cards, name="main.c"):
        report = ["--report", saved(tmp_path, clef_info([list(cards)]))] if cards else []
        return ["--source", saved(tmp_path, code, name), *report]

    return arguments


def verdicts(arguments):
    return [one["verdict"] for one in answers(*arguments)["verdict"]]


def test_a_version_s_number_is_no_feature(ask, tmp_path):
    arguments = ask(SVM, card("Two", "2.0"), card("Bare", svm_capabilities="0"), card("Silent"), card("Old", "1.2"))
    assert verdicts(arguments) == ["runs", "lacks", "not known", "lacks"]
    text = audit(*arguments).out
    assert text.startswith("Will the code run?")
    assert f"lacks SVM, needed at {tmp_path}/main.c:2" in text
    assert "not known: the report doesn't say whether it has SVM" in text


def test_a_test_of_the_version_guards_no_feature(ask):
    code = "void f() { if (major >= 2) clSVMAlloc(); }"
    assert verdicts(ask(code, card("Old", "1.2"), card("Bare", svm_capabilities="0"))) == ["runs", "lacks"]


def test_a_driver_may_take_a_language_that_it_does_not_list(ask):
    code = 'void f() { build("kernel void k() {}", "-cl-std=CL2.0"); }'
    cards = [
        card(version, version, opencl_c_version=f"OpenCL C {c}")
        for version, c in [("1.2", 1.2), ("2.0", 2.0), ("3.0", 1.2)]
    ]
    arguments = ask(code, *cards)
    assert verdicts(arguments) == ["lacks", "runs", "not known"]
    assert audit(*arguments, "--allow", "CL_VERSION_3_0").status == 1


def test_what_is_not_known_has_its_line_and_its_flag(ask, tmp_path):
    text = audit(*ask(f"#ifdef SHARED\n{SVM}\n#endif", card("Old", "1.2")), "--format", "csv", "--table", "verdict").out
    assert re.search(r"if SHARED \(see \S+main.c:1\); settle it with -D SHARED or -U SHARED", text)


def test_a_header_s_macro_says_nothing_of_the_device(ask):
    arguments = ask(f"#ifdef CL_VERSION_2_0\n{SVM}\n#endif\nvoid g() {{ clFinish(q); }}", card("Old", "1.2"))
    assert [verdicts([*arguments, *flags]) for flags in ([], ["-DCL_VERSION_2_0"], ["-U", "CL_VERSION_2_0"])] == [
        ["not known"],
        ["lacks"],
        ["runs"],
    ]


def test_the_examples():
    def beyond(example):
        outcome = audit("--source", ROOT / "examples" / example, "--allow", "CL_VERSION_1_2")
        return outcome.status, "needs images" in outcome.err

    assert [beyond("saxpy.cpp"), beyond("image_filter.cpp")] == [(0, False), (1, True)]


@pytest.mark.parametrize(
    "code",
    ['load("gone.cl");', 'f(R"(#include "gone.h"\nkernel void k() {})");', "clCreateProgramWithSource(c, 1, &text);"],
)
def test_nothing_is_said_to_run_whose_kernels_were_not_seen(ask, code):
    arguments = ask(f"void f() {{ {code} }}", card("Any"))
    assert verdicts(arguments) == ["not known"]
    assert "Not seen: " in audit(*arguments).out


def test_what_could_not_be_checked_is_named(ask):
    code = 'void f() { build("kernel void k() { qcom_magic(); }", "-cl-std=" + version); }'
    assert [re.sub(r"( at)? \S+:1", "", note) for note in answers(*ask(code))["source"]["unchecked"]] == [
        "the version that -cl-std asks for",
        "generic pointers and non-uniform work-groups, which may come with",
        "the vendor's built-in qcom_magic",
    ]


def test_both_sides_of_an_ifdef_are_one_need(ask):
    enable = "#pragma OPENCL EXTENSION {} : enable\n".format
    code = f"#ifdef cl_a_x\n{enable('cl_a_x')}#else\n{enable('cl_b_x')}#endif"
    arguments = ask(code, card("A", extensions=["cl_a_x"]), card("B", extensions=["cl_b_x"]), card("C"), name="k.cl")
    (need,) = answers(*arguments)["source"]["needs"]
    assert (need["any_of"], need["kind"], need["lacking"]) == (["cl_a_x", "cl_b_x"], "one of several", ["C"])
    # Clang compiles the kernel for C too, since only a pragma asks.
    assert verdicts(arguments) == ["runs", "runs", "runs"]


def test_check(ask, tmp_path):
    assert audit(*ask(SVM, card("Two", "2.0"), card("Silent")), "--check").status == 0
    arguments = ask(SVM, card("Old", "1.2"))
    failed = audit(*arguments, "--check")
    assert (audit(*arguments).status, failed.status) == (0, 1)
    assert f"Old lacks SVM, needed at {tmp_path}/main.c:2" in failed.err
    assert audit(*ask(SVM), "--report", saved(tmp_path, clef_info([[]])), "--check").status == 1


@pytest.mark.parametrize(
    ("kernel", "too_little", "enough"),
    [
        ("double x;", "CL_VERSION_1_2", "CL_VERSION_1_2,cl_khr_fp64"),
        ("double x;", "CL_VERSION_3_0", "__opencl_c_fp64"),
        ("void f(image2d_t i, long n);", "CL_VERSION_2_0", "images"),
        ("void f(read_only pipe int p);", "CL_VERSION_3_0", "CL_VERSION_2_0"),
        ("void f(read_only pipe int p);", "pipes", "CL_VERSION_3_0,pipes"),
        ('void f(global int* x) { atom_inc(x); printf(""); }', "CL_VERSION_1_1", "CL_VERSION_1_2"),
        ("int x = get_sub_group_id();", "CL_VERSION_2_0", "cl_intel_subgroups"),
    ],
)
def test_allow(ask, tmp_path, kernel, too_little, enough):
    arguments = ask(f"#ifdef cl_khr_fp16\nhalf h;\n#endif\n{kernel}", name="k.cl")
    failed = audit(*arguments, "--allow", too_little)
    assert (failed.status, audit(*arguments, "--allow", enough).status) == (1, 0)
    assert f"{tmp_path}/k.cl:4: " in failed.err
    assert "k.cl:2" not in failed.err


def test_bad_arguments(ask):
    assert "did you mean cl_khr_fp64?" in refusal(*ask(SVM), "--allow", "cl_khr_fp46")
    assert "empty name" in refusal(*ask(SVM), "--allow", "images,")
    assert "--report" in refusal(*ask(SVM), "--check")
    assert "--source" in refusal("--allow", "images")
    assert "name of a macro" in refusal(*ask(SVM), "-D", "=1")


def test_allow_does_not_vouch_for_kernels_that_were_not_seen(tmp_path):
    source = saved(tmp_path, 'void f() { load("gone.cl"); }', "a.c")
    outcome = audit("--source", source, "--allow", "CL_VERSION_1_2", "--table", "allow")
    assert (outcome.status, "gone.cl" in outcome.out, "nothing else" in outcome.out) == (0, True, False)
