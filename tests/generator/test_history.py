"""The generator on Khronos's own releases."""

import os
import re
from pathlib import Path

import pytest
from checkout import ROOT, compile_against, copy_of_project, run

from clefgen.api_json import read_api
from clefgen.model import Query


def every_header(generated):
    paths = sorted(path.relative_to(generated).as_posix() for path in generated.rglob("*.hpp"))
    return "".join(f"#include <{path}>\n" for path in paths)


@pytest.mark.parametrize("tag", ["v3.0.6", "v3.0.13", "v3.0.19", "v3.1.0"])
def test_an_earlier_release_generates_headers_that_compile(registries, tmp_path, tag):
    outcome = run(ROOT, "generate", "--registry", registries / tag / "cl.xml", "--out", tmp_path)
    assert outcome.status == 0, outcome.err
    assert b'"pending:' not in (tmp_path / "api.json").read_bytes()
    done = compile_against(tmp_path, every_header(tmp_path) + "#include <clef/clef.hpp>\n")
    assert (done.returncode, done.stderr) == (0, "")


def test_updating_through_history_keeps_each_name_or_says_what_to_write(registries, tmp_path, monkeypatch):
    monkeypatch.delenv("CLEF_REGISTRY", raising=False)
    root, xml = copy_of_project(tmp_path / "project"), tmp_path / "xml" / "cl.xml"
    xml.parent.mkdir()
    assert run(root, "generate", "--registry", registries / "v3.0.13" / "cl.xml").status == 0
    names = [cpp for _, symbol in read_api(root / "generated" / "api.json").bound() for cpp in symbol.cpp]
    for tag in ("v3.0.19", "v3.1.1"):
        xml.write_bytes((registries / tag / "cl.xml").read_bytes())
        outcome = run(root, "update", tag, "--from", tmp_path)
        assert outcome.status == 0, outcome.err
        successors = dict(re.findall(r"(\S+) is gone(?:; write (\S+))?", outcome.out))
        names = [successors.get(name, name) for name in names if successors.get(name, name)]
    assert run(root, "generate", "--check").status == 0

    # A property's setter is the only name that is not a value or a plain function.
    values = (name for name in names if "::api::" not in name and not re.search(r"Propert\w*(?<!Key)::", name))
    uses = "".join(f"(void){name};\n" for name in values)
    uses += "".join(f"(void)&{name};\n" for name in names if "::api::" in name)
    source = every_header(root / "generated")
    done = compile_against(root / "generated", f"{source}void use() {{\n{uses}}}")
    assert (done.returncode, done.stderr) == (0, "")


def test_the_queries_of_3_1_are_recovered_from_the_specification(tmp_path, monkeypatch):
    if not (docs := os.environ.get("CLEF_OPENCL_DOCS")):
        pytest.skip("unsupported: CLEF_OPENCL_DOCS names no OpenCL-Docs tree of the pinned release")
    monkeypatch.delenv("CLEF_REGISTRY", raising=False)
    root = copy_of_project(tmp_path)
    symbols = read_api(root / "generated" / "api.json").symbols
    wanted = {name: s for name, s in symbols.items() if isinstance(s, Query) and "CL_VERSION_3_1" in s.origins}
    overlay = root / "registry" / "queries.toml"
    text, removed = re.subn(rf"^({'|'.join(wanted)}) = .*\n", "", overlay.read_text(), flags=re.MULTILINE)
    overlay.write_text(text)

    outcome = run(root, "update", "--from", Path(docs).resolve())
    assert f"{removed} facts learned, 0 pending" in outcome.out, outcome
    recovered = read_api(root / "generated" / "api.json").symbols
    assert {name: recovered[name] for name in wanted} == wanted
    assert removed == len(wanted) > 0
    print(f"recovered {removed} of {len(wanted)}")
