"""What `generate` writes, and what `--check` finds."""

import pytest
from checkout import ROOT, edit, files_in


def test_the_committed_files_are_up_to_date(pinned_files):
    assert files_in(ROOT / "generated") == pinned_files


@pytest.mark.parametrize("drift", ["differs", "missing", "obsolete"])
def test_check_finds_drift_and_generate_mends_it(small, drift):
    expected = small.generate()
    assert small.run("generate", "--check").status == 0
    header = small.generated / "clef" / "flags.hpp"
    if drift == "differs":
        edit(header, "0x1", "0x4")
    elif drift == "missing":
        header.unlink()
    else:
        header = header.with_name("old.hpp")
        header.write_bytes(expected["clef/flags.hpp"])
    before = files_in(small.root)
    outcome = small.run("generate", "--check")
    assert (outcome.status, outcome.out) == (1, f"{drift}: {header}\n")
    assert files_in(small.root) == before
    assert small.generate() == expected


def test_check_makes_no_folder(small):
    assert small.run("generate", "--check").status == 1
    assert not small.generated.exists()


def test_other_files_and_unchanged_ones_are_left_alone(small):
    small.generate()
    (small.generated / "clef" / "mine.hpp").write_text("// mine\n")
    written = small.api_json.stat().st_ino
    assert small.generate()["clef/mine.hpp"] == b"// mine\n"
    assert small.api_json.stat().st_ino == written


def test_one_unwritable_file_stops_all(small):
    small.api_json.mkdir(parents=True)
    assert "it is a folder" in small.refusal()


def test_out_must_be_a_folder(small):
    assert "not a folder" in small.refusal("generate", "--out", small.overlay)
