"""Every report format gives the same devices, however it was saved, or else an error that names the cause."""

import contextlib
import io
import json
import re

import pytest
from audit_runner import answers, refusal, saved
from audit_samples import GPU, MACHINE, WRITERS, Card, clef_info, clinfo_json, clinfo_plain, clinfo_raw
from hypothesis import given, settings
from hypothesis import strategies as st

from clefgen.audit.reports import SIZE_LIMIT, parse_report
from clefgen.errors import InputError

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=100)
each_format = pytest.mark.parametrize("write", WRITERS)

SAVINGS = {
    "plain": str.encode,
    "CRLF and a BOM": lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    "PowerShell": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "big-endian UTF-16": lambda text: f"\ufeff{text}".encode("utf-16-be"),
    "prompt": lambda text: f"me@box:~$ clinfo\nwarning: no ICD {{x}}\n{text}\nme@box:~$ ".encode(),
    "code fence": lambda text: f"Here it is:\n```console\n{text}\n```\nThanks!".encode(),
    "indented": lambda text: re.sub(r"(?m)^", "    ", text).encode(),
    "coloured": lambda text: re.sub(r"(?m)^", "\x1b[1;39m", text).encode(),
    "from a web page": lambda text: text.replace(" ", "\N{NO-BREAK SPACE}").encode(),
    "trailing spaces": lambda text: text.replace("\n", " \t\n").encode(),
}

revisions = st.tuples(st.integers(0, 3), st.integers(0, 1023), st.integers(0, 4095)).map("{0[0]}.{0[1]}.{0[2]}".format)
cards = st.builds(
    Card,
    name=st.text('aZ9 <>"\\{}[]#é漢', min_size=1, max_size=12).map(str.strip).filter(bool),
    extensions=st.dictionaries(st.text("ab_1", min_size=1, max_size=6).map("cl_".__add__), revisions, max_size=4),
    version=st.sampled_from(["1.1", "2.0", "3.0", "3.1"]),
)
machines = st.lists(st.lists(cards, max_size=2), max_size=3)


def read(data):
    return [(d.platform.name, d.own.name, d.own.version, d.own.extensions) for d in parse_report(data)]


def expected(machine):
    return [
        (
            f"Platform {number}",
            card.name,
            tuple(map(int, card.version.split("."))),
            card.extensions if card.has_revisions else dict.fromkeys(card.extensions),
        )
        for number, cards in enumerate(machine)
        for card in cards
    ]


@seeded
@given(machines, st.sampled_from(list(SAVINGS)))
def test_any_machine_in_any_format_saved_in_any_way(machine, saving):
    for write in WRITERS:
        assert read(SAVINGS[saving](write(machine))) == expected(machine)


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be", "utf-32"])
def test_another_encoding_is_refused_with_those_that_are_read(encoding):
    with pytest.raises(InputError, match="in UTF-8 or in UTF-16 with a byte order mark"):
        read(clinfo_raw(MACHINE).encode(encoding))


@each_format
@pytest.mark.parametrize("machine", [MACHINE, MACHINE[::-1]])
def test_no_cut_loses_a_device_or_an_extension_silently(write, machine):
    data, whole = write(machine).encode(), expected(machine)
    for length in range(len(data)):
        with contextlib.suppress(InputError):
            found = read(data[:length])
            assert [(*device[:3], list(device[3])) for device in found] == [(*d[:3], list(d[3])) for d in whole]
            # Cut between two lines, it is what an older clinfo prints, which gives no revisions.
            assert all(at in (None, whole[-1][3][name]) for name, at in found[-1][3].items())


@seeded
@given(st.sampled_from(WRITERS), st.integers(0, 1000), st.integers(0, 30), st.binary(max_size=6))
def test_damage_never_crashes(write, where, removed, inserted):
    data = write(MACHINE).encode()
    start = len(data) * where // 1000
    with contextlib.suppress(InputError):
        assert len(read(data[:start] + inserted + data[start + removed :])) <= 2


@pytest.mark.parametrize("write", [clinfo_json, clef_info])
def test_no_json_value_of_the_wrong_type_crashes(write):
    document = json.loads(write([[GPU]]))
    nodes, refused = [document], 0
    for node in nodes:
        for key in list(node) if isinstance(node, dict) else range(len(node)):
            kept = node[key]
            for node[key] in (None, -1, "\ud800", [], [1], {}, {"a": 1}):
                try:
                    assert len(read(json.dumps(document).encode())) <= 1
                except InputError:
                    refused += 1
            node[key] = kept
            nodes += [kept] if isinstance(kept, dict | list) else []
    assert refused > 20


@each_format
def test_reports_joined_in_one_file(write):
    assert read((write(MACHINE) + write([[GPU]])).encode()) == expected(MACHINE) + expected([[GPU]])


@pytest.mark.parametrize("write", [clinfo_plain, clinfo_raw])
@pytest.mark.parametrize(("old", "new"), [(" +", " "), ("(?m)^", "> "), (" cl_acme", "\ncl_acme"), ("\n", "\n\n")])
def test_pasted_into_a_message(write, old, new):
    assert read(re.sub(old, new, write(MACHINE)).encode()) == expected(MACHINE)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "it is empty"),
        ("dear diary", "no known format"),
        ("<!DOCTYPE html><p>", "HTML"),
        ("bash: clinfo: command not found", "shell's error"),
        ("Platform #0: PoCL\n `-- Device #0: cpu", "--list"),
        ("Number of platforms:\t\t1\n", "cut off"),
        ("Platform 0: PoCL\n  CL_PLATFORM_NAME  PoCL", "clef-info's text"),
        ('{"name": "left-pad"}', 'no "platforms"'),
        ('{"platforms": [{"os": "linux"}]}', "its platforms are not"),
        ('{"tool": "clef-info", "format": 2, "platforms": []}', "format 2"),
        ('{"platforms": [,]}', "damaged JSON at line 1"),
        pytest.param('{"platforms": ' + "[" * 100_000, "nested too deeply", id="deep"),
        *(pytest.param(write(MACHINE)[:500], "cut off", id=write.__name__) for write in WRITERS),
        pytest.param(clinfo_plain(MACHINE)[100:], "start is cut off", id="no start"),
        pytest.param(clinfo_plain(MACHINE).replace("fp64 cl", "f\np64 cl"), "wrapped inside a name", id="wrapped"),
    ],
)
def test_other_files_are_refused_by_name(tmp_path, text, cause):
    message = refusal("--report", saved(tmp_path, text))
    assert "report.txt: " in message
    assert cause in message


def test_standard_input(monkeypatch):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(clinfo_raw(MACHINE).encode("utf-16"))))
    assert [device["name"] for device in answers("--report", "-")["support"]["devices"]] == ["Big GPU", "Old CPU"]


def test_size_limit(tmp_path, monkeypatch):
    data = b" " * (SIZE_LIMIT + 1)
    (tmp_path / "big").write_bytes(data)
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(data)))
    assert "limit of 16 MiB" in refusal("--report", tmp_path / "big")
    assert "limit of 16 MiB" in refusal("--report", "-")


@pytest.fixture
def reports(registries):
    folder = registries.parent / "drivers" / "reports"
    if not folder.is_dir():
        pytest.skip(f"no reports of real drivers in {folder}")
    return folder


@pytest.mark.parametrize(("machine", "formats"), [("pocl5-and-nvidia", 3), ("intel-cpu", 2)])
def test_real_reports_agree_across_formats(reports, machine, formats):
    found = [read(path.read_bytes()) for path in reports.glob(f"{machine}.*")]
    assert found == [found[0]] * formats
    assert all(device[3]["cl_khr_fp64"] == "1.0.0" for device in found[0])


def test_nvidia_lists_five_extensions_that_the_registry_lacks(reports):
    findings = answers("--report", reports / "pocl5-and-nvidia.txt")["support"]["findings"]
    unknown = [f["subject"] for f in findings if f["kind"] == "unknown extension" and "NVIDIA H200" in f["devices"]]
    names = ["compiler_options", "copy_opts", "create_buffer", "kernel_attribute", "pragma_unroll"]
    assert unknown == [f"cl_nv_{name}" for name in names]


def test_a_real_platform_without_devices(reports):
    found = read((reports / "pocl3-rusticl-clover.txt").read_bytes())
    assert [device[0] for device in found] == ["Portable Computing Language", "rusticl"]


@pytest.mark.parametrize("name", ["pocl5-and-nvidia.txt", "pocl5-and-nvidia.raw.txt"])
def test_a_real_report_cut_in_its_last_list_and_then_fenced(reports, name):
    text = (reports / name).read_text()
    with pytest.raises(InputError, match="cut off"):
        parse_report(f"```\n{text[: text.rindex('cl_nv_copy_opts cl_')]}\n```\n".encode())
