"""The matrix, its findings, --require and the output formats."""

import csv
import io
import subprocess
import sys

import lxml.html
import pytest
from audit_runner import answers, audit, refusal, saved
from audit_samples import CPU, GPU, MACHINE, Card, clef_info, clinfo_plain
from markdown_it import MarkdownIt

from clefgen.audit.findings import is_met

AWKWARD = "=1+1 <img src=x onerror=alert(1)> [bold]a|b[/] *c* _d_ `e` [f](g) &amp; \\ :smile: \x1b[2J\n\ud800"
SHOWN = AWKWARD.replace("\x1b", "\\x1b").replace("\n", "\\n").replace("\ud800", "\\ud800")


@pytest.fixture
def report(tmp_path):
    return saved(tmp_path, clinfo_plain(MACHINE))


@pytest.fixture
def awkward(tmp_path):
    return saved(tmp_path, clef_info([[Card(AWKWARD, GPU.extensions)]]))


def findings(path):
    return {(f["kind"], f["subject"]): f["detail"] for f in answers("--report", path)["support"]["findings"]}


def test_matrix(tmp_path):
    report = saved(tmp_path, clinfo_plain([[GPU, CPU, Card("Bare", {})]]))
    rows = {row[0]: row[1:] for row in csv.reader(io.StringIO(audit("--report", report, "--format", "csv").out))}
    assert rows["Extension"] == ["In the registry", "Big GPU", "Old CPU", "Bare"]
    assert rows["cl_acme_magic"] == ["unknown", "1.2.3", "no", "no"]
    assert rows["cl_khr_fp64"] == ["1.0.0, promoted to OpenCL 1.2", "1.0.0", "yes", "no (core)"]
    assert rows["cl_khr_icd"][1:] == ["yes"] * 3


def test_findings_against_the_registry(report):
    found = findings(report)
    assert found.pop(("other revision", "cl_khr_command_buffer")).startswith("0.9.0 is older than the registry's")
    assert found == {
        ("unknown extension", "cl_acme_magic"): "the registry does not have it",
        ("unmet dependency", "cl_khr_gl_event"): "it needs cl_khr_gl_sharing",
    }


def table(report, name):
    return list(csv.reader(io.StringIO(audit("--report", report, "--format", "csv", "--table", name).out)))[1:]


def test_unknown_extensions_share_a_row_for_each_device(tmp_path):
    cards = [Card("A", {"cl_x_a": "1.0.0", "cl_x_b": "1.0.0"}), Card("B", {}), Card("C", {"cl_x_b": "1.0.0"})]
    report = saved(tmp_path, clinfo_plain([cards]))
    assert table(report, "findings") == [
        ["2 extensions", "unknown extension", "the registry does not have cl_x_a cl_x_b", "A"],
        ["1 extension", "unknown extension", "the registry does not have cl_x_b", "C"],
    ]
    assert set(findings(report)) == {("unknown extension", "cl_x_a"), ("unknown extension", "cl_x_b")}


def test_what_all_devices_have(report):
    assert dict(table(report, "common")) == {
        "OpenCL": "1.2",
        "OpenCL C": "1.0, 1.1, 1.2",
        "Features": "doubles",
        "Extensions": "cl_khr_fp64 cl_khr_icd",
    }
    common = answers("--report", report)["support"]["common"]
    assert "__opencl_c_images" in common["not_known"]
    assert "__opencl_c_pipes" not in common["not_known"]


def test_features_by_device(report):
    assert ["pipes", "not known", "no"] in table(report, "features")
    page = lxml.html.fromstring(audit("--report", report, "--format", "html").out)
    assert page.xpath("//tr[th='pipes']/td/@class") == ["unknown device", "lacks device"]
    assert page.xpath("//section/@id")[0] == "common"


@pytest.mark.parametrize(("depends", "met"), [("a+b", True), ("a+x", False), ("a,x+y", True), ("(a,x)+y", False)])
def test_depends(depends, met):
    assert is_met(depends, "ab".__contains__) == met


def test_findings_from_clef_info(tmp_path):
    failed = {"error": "CL_INVALID_VALUE", "code": -30}
    queries = {
        "CL_DEVICE_DOUBLE_FP_CONFIG": failed,
        "CL_DEVICE_HALF_FP_CONFIG": failed,
        "CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES": {"value": "0", "size": 4, "expected_size": 8},
        "CL_DEVICE_UUID": failed | {"size": 8, "expected_size": 16},
        "CL_DEVICE_UUID_KHR": failed | {"size": 8, "expected_size": 16},
        "CL_DEVICE_ILS_WITH_VERSION": failed | {"size": 7},
        "CL_DEVICE_VENDOR_ID": {"value": 1, "size": 4, "expected_size": 4},
    }
    functions = {
        "cl_khr_semaphore": {"clRetainSemaphoreKHR": True, "clReleaseSemaphoreKHR": False},
        "cl_khr_il_program": {"clCreateProgramWithILKHR": False},
    }
    card = Card("GPU", {"cl_khr_fp64": "1.0.0", "cl_khr_semaphore": "1.0.0"}, queries=queries)
    assert findings(saved(tmp_path, clef_info([[card]], functions))) == {
        ("missing function", "cl_khr_semaphore"): "the platform has no clReleaseSemaphoreKHR",
        ("missing query", "cl_khr_fp64"): "CL_DEVICE_DOUBLE_FP_CONFIG fails with CL_INVALID_VALUE",
        ("wrong size", "CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES"): "the driver gives 4 bytes, not 8",
        ("wrong size", "CL_DEVICE_UUID"): "the driver gives 8 bytes, not 16",
        ("wrong size", "CL_DEVICE_ILS_WITH_VERSION"): "the driver gives 7 bytes, no whole number of elements",
    }


def test_devices_of_one_name_stay_apart(tmp_path):
    report = saved(tmp_path, clinfo_plain([[GPU, Card(GPU.name, {})]]))
    assert audit("--report", report, "--require", "cl_khr_fp64").err.endswith("is missing on Big GPU #2\n")


@pytest.mark.parametrize(
    ("required", "status", "message"),
    [
        ("cl_khr_fp64,cl_khr_icd,CL_VERSION_1_2", 0, ""),
        ("cl_khr_fp64,cl_khr_gl_event", 1, "cl_khr_gl_event is missing on Big GPU\n"),
        ("cl_acme_magic", 1, "missing on Old CPU"),
        ("CL_VERSION_2_0", 1, "missing on Old CPU"),
        ("cl_khr_global_int32_base_atomics", 1, "missing on Big GPU; Old CPU"),
        ("cl_khr_pf64", 2, "did you mean cl_khr_fp64?"),
        ("CL_KHR_FP16", 2, "did you mean cl_khr_fp16?"),
        ("fp64", 2, "did you mean cl_khr_fp64?"),
        ("", 2, "empty name"),
    ],
)
def test_require(report, required, status, message):
    outcome = audit("--report", report, "--require", required)
    assert outcome.status == status
    assert message in outcome.err


def test_require_does_not_pass_without_devices(tmp_path):
    assert audit("--report", saved(tmp_path, clinfo_plain([])), "--require", "cl_khr_fp64").status == 1
    assert "--report" in refusal("--require", "cl_khr_fp64")


def test_one_table(report):
    assert audit("--report", report, "--format", "csv", "--table", "findings").out.startswith("Subject,Finding,")
    assert "common, devices, features, matrix, findings" in refusal("--report", report, "--table", "nope")


def test_a_name_stays_text_in_json_text_and_csv(awkward):
    assert answers("--report", awkward)["support"]["devices"][0]["name"] == AWKWARD
    text = audit("--report", awkward).out
    assert SHOWN in text
    assert "\x1b" not in text
    assert next(csv.reader(io.StringIO(audit("--report", awkward, "--format", "csv").out)))[-1] == f"'{SHOWN}"


@pytest.mark.parametrize(("form", "to_html"), [("html", str), ("markdown", MarkdownIt().enable("table").render)])
def test_a_name_stays_text_in_a_page(awkward, form, to_html):
    page = lxml.html.fromstring(to_html(audit("--report", awkward, "--format", form).out))
    cells = [cell for cell in page.iter("th", "td") if "onerror" in cell.text_content()]
    assert len(cells) >= 3
    assert {(cell.text, len(cell)) for cell in cells} == {(SHOWN, 0)}
    assert page.xpath("//@src | //@href[not(starts-with(., '#'))]") == []


def test_a_narrow_terminal_gets_a_matrix_in_parts_and_no_broken_name(tmp_path, monkeypatch):
    names = [f"graphics{number}" for number in range(7)]
    report = saved(tmp_path, clinfo_plain([[Card(name, GPU.extensions) for name in names]]))
    monkeypatch.setattr("clefgen.audit.terminal._PIPE_WIDTH", 72)
    lines = audit("--report", report, "--table", "matrix").out.splitlines()
    heads = [[word for word in line.split() if word in names] for line in lines if line.startswith("Extension ")]
    assert heads == [names[:3], names[3:6], names[6:]]
    assert sum(line.startswith("cl_khr_command_buffer ") for line in lines) == 3
    assert "graphics0\n  Platform: Platform 0\n" in audit("--report", report, "--table", "devices").out


def test_other_commands_start_without_the_audit():
    check = "import sys, clefgen.cli; sys.exit('clefgen.audit.run' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", check]).returncode == 0
