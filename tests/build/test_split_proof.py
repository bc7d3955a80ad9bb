"""The split's proof against Clang, which knows the macros that the proof must do without."""

import os
import re
import subprocess

import pytest
from compiler import Compiler
from random_kernels import Kernels, Macros
from split_judge import claims_too_much, judge, prove

ROUNDS = int(os.environ.get("CLEF_PROOF_SEEDS", "30"))
DRIVERS = [[], ["-DA=1"], ["-DB=1"], ["-DA=2", "-DB=1"]]


@pytest.fixture(scope="module")
def program(tmp_path_factory):
    return Compiler("g++").link("tests/build/prove.cpp", tmp_path_factory.mktemp("prove") / "prove")


def test_no_proof_claims_more_than_clang_sees(program, tmp_path):
    path = tmp_path / "kernels.cl"
    outcomes = set()
    for seed in range(ROUNDS):
        kernels = Kernels(seed, is_plain=False)
        path.write_text(kernels.text, encoding="utf-8")
        proved = prove(program, path, [], kernels.names)
        for macros in DRIVERS:
            true = judge(path, macros)
            wrong = [name for name in kernels.names if claims_too_much(proved[name], true[name])]
            assert not wrong, f"seed {seed} with {macros}:\n{kernels.text}"
            outcomes |= {(proved[name].is_independent, true[name].is_independent) for name in kernels.names}
    assert outcomes == {(True, True), (False, True), (False, False)}


def test_plain_kernels_are_all_proved(program, tmp_path):
    path = tmp_path / "kernels.cl"
    for seed in range(ROUNDS):
        kernels = Kernels(seed, is_plain=True)
        path.write_text(kernels.text, encoding="utf-8")
        unproved = [name for name, facts in prove(program, path, [], kernels.names).items() if not facts.is_independent]
        assert not unproved, f"seed {seed}:\n{kernels.text}"


def without_strings(text):
    """The proof keeps only the length of what # makes."""
    return re.sub(r'"(\\.|[^"\\])*"', '"', text)


def test_macros_expand_in_one_of_the_ways_that_the_proof_reads(program, tmp_path):
    path = tmp_path / "macros.cl"
    marks = {"<choice>": "(?:", "<or>": "|", "</choice>": ")"}
    compared = 0
    for seed in range(ROUNDS * 2):
        path.write_text(Macros(seed).text)
        macros = DRIVERS[seed % len(DRIVERS)]
        command = ["clang", "-x", "cl", "-cl-no-stdinc", "-E", "-P", *macros, path]
        clang = subprocess.run(command, capture_output=True, text=True, check=False)
        ours = subprocess.run([program, path, ""], capture_output=True, text=True, check=False)
        if clang.returncode == 0 and ours.returncode == 0:
            tokens = ('"' if token[0] == '"' else token for token in ours.stdout.splitlines())
            pattern = "".join(marks.get(token) or re.escape(f"{token} ") for token in tokens)
            expected = "".join(f"{token} " for token in re.findall(r"\w+|\S", without_strings(clang.stdout)))
            assert re.fullmatch(pattern, expected), f"seed {seed} with {macros}:\n{path.read_text()}"
            compared += 1
    assert compared > ROUNDS / 2
