"""Reads a comparison in host code as a test of the version of OpenCL or of OpenCL C."""

import re

from clefgen.audit.origins import Version
from clefgen.audit.source.logic import Condition
from clefgen.audit.source.preprocessor import COMPARISONS, api_from, language_test, version_test

_VERSION_WORD = re.compile(r"version|major", re.I)
_OTHER_VERSION = re.compile(r"driver|cuda|sm_|compute|compiler|(?<![a-z])gl|hip|revision", re.I)
_LANGUAGE_WORD = re.compile(r"language|(?<![a-z])c_?version|clc", re.I)
_VERSION_NUMBER = re.compile(r"(?<![\w.])([1-3])(?:\s*[.,_]?\s*([0-2])(?:\s*,?\s*0)?)?[uf]?(?![\w.])")


def version_comparison(subject: str, sign: str, limit: str) -> Condition | None:
    """Reads `major >= 2`, `version < 200` and `device.api_version() >= clef::Version{2, 1}`."""
    number = _VERSION_NUMBER.search(limit.replace("CL_VERSION_", " "))
    if not number or not _VERSION_WORD.search(subject) or _OTHER_VERSION.search(subject) or "minor" in subject.lower():
        return None
    if number[2] is None and "major" not in subject.lower() and "{" not in limit:
        return None

    def passes(version: Version) -> bool:
        if number[2] is None:
            return COMPARISONS[sign](version[0], int(number[1]))
        return COMPARISONS[sign](version[0] * 10 + version[1], int(number[1] + number[2]))

    return version_test(passes, language_test if _LANGUAGE_WORD.search(subject) else api_from)
