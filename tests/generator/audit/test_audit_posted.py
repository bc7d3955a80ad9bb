"""Reports as people post them: from AMD's clinfo, of one device, out of a log, and several in one file."""

import contextlib
import itertools
import json
import re

import pytest
from audit_runner import audit, refusal, saved
from audit_samples import CPU, GPU, MACHINE, WRITERS, Card, amd_clinfo, clef_info, clinfo_json, clinfo_plain, clinfo_raw

from clefgen.audit.logs import PREFIX_LIMIT
from clefgen.audit.reports import parse_report
from clefgen.errors import InputError

CONFIG = 'My settings:\n```\n{\n  "opencl": true\n}\n```\n'
PREFIXES = {
    "GitHub": "2031-05-06T07:08:{0:02}.{0:07}Z ",
    "gh run view": "build (gcc 12)\tRun clinfo\t2031-05-06T07:08:{0:02}.{0:07}Z ",
    "Compose": "worker-1  | ",
    "BuildKit": "#12 0.{0:03} ",
    "Jenkins": "[2031-05-06T07:08:{0:02}.000Z] ",
    "journal": "May 06 07:08:{0:02} box sh[431]: ",
    "CTest": "7: ",
    "cat -n": "{0:6}\t",
    "quoted": "> ",
}


def one_device(machine, write=clinfo_plain):
    """What -d prints of the first device: no counts, and of the platform only its name."""
    whole = write([machine[0][:1]]).partition("NULL platform")[0]
    return re.sub(r".*(Number of devices|#DEVICES).*\n", "", whole.partition("\n\n")[2])


def one_device_raw(machine):
    return one_device(machine, clinfo_raw).replace("/0]", "/*]", 1)


def one_device_json(machine):
    return json.dumps(json.loads(clinfo_json([machine[0][:1]])) | {"platforms": [{}]})


ONE_DEVICE = [one_device, one_device_raw, one_device_json]
EVERY_WRITER = [*WRITERS, amd_clinfo, *ONE_DEVICE]


def read(text):
    return [(device.own.name, device.own.version, set(device.own.extensions)) for device in parse_report(text.encode())]


def expected(*cards):
    return [(card.name, tuple(map(int, card.version.split("."))), set(card.extensions)) for card in cards]


def logged(text, prefix):
    return [prefix.format(number) + line + "\n" for number, line in enumerate(text.splitlines())]


def test_amd_clinfo():
    text = amd_clinfo([[GPU, CPU], [CPU]])
    assert read(text) == expected(GPU, CPU, CPU)
    last = parse_report(text.encode())[-1]
    assert (last.platform.name, last.own.driver, "cl_khr_icd" in last.extensions) == ("Platform 1", "7.1", True)


def test_amd_clinfo_stops_at_an_empty_platform(tmp_path):
    outcome = audit("--report", saved(tmp_path, amd_clinfo(MACHINE)), "--require", "cl_acme_magic")
    assert outcome.status == 0
    assert "report.txt: it ends before the devices, if any, of Platform 1; Platform 2" in outcome.err


@pytest.mark.parametrize("write", [amd_clinfo, *ONE_DEVICE])
def test_no_cut_loses_anything_silently(write):
    data = write([[GPU]]).encode()
    for length in range(len(data)):
        warnings = []
        with contextlib.suppress(InputError):
            found = parse_report(data[:length], warnings.append)
            assert warnings or [list(d.own.extensions) for d in found] == [list(GPU.extensions)], data[:length]


@pytest.mark.parametrize("write", [clinfo_plain, clinfo_raw])
def test_names_of_the_embedded_profile(write):
    card = Card("Phone", {"cl_khr_fp16": "1.0.0", "cles_khr_int64": "1.0.1", "cl_khr_spir": "1.0.2"})
    for text in (write([[card]]), write([[card]]).replace(" cles_", "\ncles_")):
        assert parse_report(text.encode())[0].own.extensions == card.extensions


@pytest.mark.parametrize("between", ["", CONFIG])
def test_any_two_formats_in_one_file(between):
    for first, second in itertools.product(EVERY_WRITER, repeat=2):
        text = between + first([[GPU]]) + between + second([[CPU]]) + between
        assert read(text) == expected(GPU, CPU), (first.__name__, second.__name__)


@pytest.mark.parametrize("write", [clinfo_plain, clinfo_raw, amd_clinfo])
def test_a_second_report_that_lost_its_start_is_not_dropped(write):
    with pytest.raises(InputError, match="cut off"):
        read(clinfo_plain([[GPU]]) + write([[CPU]]).partition("\n")[2])


@pytest.mark.parametrize("prefix", PREFIXES.values(), ids=PREFIXES)
def test_out_of_a_log(prefix):
    for write in EVERY_WRITER:
        assert read("".join(logged(f"+ clinfo\n{write([[GPU]])}\ndone", prefix))) == expected(GPU), write.__name__


@pytest.mark.parametrize("write", EVERY_WRITER)
def test_a_log_that_interleaves_machines(write):
    first = logged(write([[GPU]]), "worker-1 | 10:00:{0:02} ")
    second = logged(write([[CPU]]), "worker-2 | 10:00:{0:02} ")
    lines = itertools.zip_longest(first, ["db-1 | ready\n"] * 9, second, fillvalue="")
    assert read("".join(itertools.chain(*lines))) == expected(GPU, CPU)


def test_too_many_prefixes():
    with pytest.raises(InputError, match="limit of 1,000 different prefixes"):
        read("".join(f"{chr(0x4E00 + number)} #PLATFORMS 0\n" for number in range(PREFIX_LIMIT + 1)))


def test_every_unreadable_file_is_named(tmp_path):
    files = [saved(tmp_path, "", "empty"), saved(tmp_path, clef_info(MACHINE)), tmp_path / "absent"]
    lines = refusal("--report", *files, saved(tmp_path, clinfo_raw(MACHINE)[:500], "short")).splitlines()
    assert [line.split(": ")[1].rpartition("/")[2] for line in lines] == ["empty", "absent", "short"]
