"""The audit's derived tables say what their headers say."""

import re

import audit_tables
import pytest
from audit_runner import committed_api

from clefgen.audit.source.vocabulary import OPTIONAL

UPDATE = "run `.venv/bin/python tests/generator/audit/audit_tables.py`"


@pytest.mark.parametrize("table", audit_tables.TABLES)
def test_a_table_has_not_drifted(table):
    if table == "opencl_hpp" and not audit_tables.OPENCL_HPP.is_file():
        pytest.skip(f"no {audit_tables.OPENCL_HPP}")
    stated, derived = (audit_tables.FOLDER / f"{table}.toml").read_text(), audit_tables.TABLES[table]()
    if table == "opencl_hpp" and stated.partition("\n")[0] != derived.partition("\n")[0]:
        pytest.skip("unsupported: the table is of another release of opencl.hpp")
    assert stated == derived, UPDATE


@pytest.mark.parametrize("pattern", OPTIONAL.values())
def test_each_optional_feature_has_names_in_the_registry(pattern):
    assert any(re.fullmatch(pattern, name) for name in committed_api().symbols)
