"""Random damage to any input gives sound files or a message, never a traceback."""

import functools
import re
import shutil
import tempfile
from pathlib import Path
from xml.sax.saxutils import escape

import pytest
from checkout import Checkout, files_in
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from clefgen import cli

# None is an identifier, so none may leave a trace in a header.
HOSTILE = ["EVIL;", "EVIL()", "../EVIL", "EVIL\n#error", '"EVIL', "*/EVIL", "EVIL\\", "\u202eEVIL", "{{EVIL}}"]
ODD = ["", "0", "-1", "9" * 30, "class", "void", "void*", "char[0]", "_", "cl_", "cl_int", "constant", "x" * 300]
WORD = re.compile(r"\w+")
TARGET = re.compile(r"(?<!<)(?<!</)\b\w+")  # Any word but the name of an XML element.
# Building the command line's parser takes as long as the rest of an example.
PARSER = functools.cache(cli._parser)


def mutate(text, data, quote):
    words = sorted(set(WORD.findall(text)))
    for _ in range(data.draw(st.integers(1, 2))):
        # Names that the file already has make broken references, which pass more checks than noise does.
        new = quote(data.draw(st.sampled_from(HOSTILE) | st.sampled_from(ODD) | st.sampled_from(words)))
        targets = list(TARGET.finditer(text))
        old = targets[data.draw(st.integers(0, len(targets) - 1))]
        everywhere = data.draw(st.booleans())
        text = text.replace(old[0], new) if everywhere else text[: old.start()] + new + text[old.end() :]
    return text


def quote_xml(text):
    return escape(text, {'"': "&quot;", "\n": "&#10;"})


def quote_string(text):
    return text.replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\n")


@pytest.fixture(scope="module")
def generated(tmp_path_factory):
    """What the undamaged inputs give."""
    small = Checkout(tmp_path_factory.mktemp("undamaged"))
    assert small.run("generate", "--registry", small.xml).status == 0
    return small.generated


@pytest.mark.parametrize("target", ["xml", "overlay", "api_json"])
@settings(
    max_examples=200,
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow],
)
@given(data=st.data())
def test_mutation(target, generated, monkeypatch, data):
    monkeypatch.delenv("CLEF_REGISTRY", raising=False)
    monkeypatch.setattr(cli, "_parser", PARSER)
    with tempfile.TemporaryDirectory() as folder:
        small = Checkout(Path(folder) / "checkout")
        if target == "api_json":
            shutil.copytree(generated, small.generated)
            small.xml.unlink()
        path = getattr(small, target)
        path.write_text(mutate(path.read_text(), data, quote_xml if target == "xml" else quote_string), "utf-8")
        before = files_in(Path(folder))

        outcome = small.run("generate")

        after = files_in(Path(folder))
        if outcome.status != 0:
            assert (outcome.status, after) == (2, before)
            assert outcome.err.startswith("clefgen: ")
            assert outcome.err.replace("\n", "").isprintable()
        for name in after.keys() - before.keys():
            assert re.fullmatch(
                r"checkout/generated/(api\.json|reference/\w+\.md|clef/(api/|(detail|impl)/\w+/)?\w+\.hpp)", name
            )
        for name, content in after.items():
            assert not (name.endswith(".hpp") and b"evil" in content.lower()), name
