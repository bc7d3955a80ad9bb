"""The headers, and one that `clefgen kernels` writes, avoid what is known to break other compilers, Qt or macOS."""

import re
from pathlib import Path

import msvc_forms
import pytest
from compiler import INCLUDE_FOLDERS, ROOT, WARNINGS, Compiler

from clefgen.c_text import CText
from clefgen.cli import main

QT_MACROS = ("emit", "foreach", "forever", "signals", "slots")
# Every use of to_chars is refused, since a pattern can't tell an integer from a float.
BANNED = re.compile(rf"\b(?:{'|'.join(QT_MACROS)}|to_chars)\b")


@pytest.fixture(scope="module")
def folders(tmp_path_factory: pytest.TempPathFactory) -> list[Path]:
    folder = tmp_path_factory.mktemp("kernels")
    fields = "".join(f"int {name}; " for name in QT_MACROS)
    (folder / "qt.cl").write_text(f"typedef struct {{ {fields}}} Qt;\nkernel void emit(global Qt* slots) {{}}")
    sources = (ROOT / "tests/kernels/sources/every.cl", folder / "qt.cl")
    assert main(["kernels", "--name", "every", "--out", str(folder / "every.hpp"), *map(str, sources)]) == 0
    return [*(ROOT / name for name in INCLUDE_FOLDERS), folder]


def test_min_and_max_are_called_so_that_windows_macros_leave_them_alone(folders: list[Path]) -> None:
    codes = {path: CText(path.read_text()).bare for folder in folders for path in folder.rglob("*.hpp")}
    assert any("(std::min)(" in code for code in codes.values())
    assert [path for path, code in codes.items() if re.search(r"\b(min|max)\s*\(", code)] == []


def test_no_name_is_a_macro_of_qt_or_missing_from_older_macos(folders: list[Path]) -> None:
    headers = [path for folder in folders for path in folder.rglob("*.hpp")]
    assert {"staging.hpp", "getters.hpp", "every.hpp"} <= {path.name for path in headers}
    assert [f"{path}: {name}" for path in headers for name in BANNED.findall(CText(path.read_text()).bare)] == []


def test_the_headers_have_no_form_that_msvc_is_known_to_refuse(folders: list[Path]) -> None:
    if faults := msvc_forms.faults(folders):
        pytest.fail("\n".join(faults), pytrace=False)


def test_what_other_releases_of_gcc_and_clang_broke_on_compiles(compiler: Compiler, tmp_path: Path) -> None:
    # Only GCC's warnings come from its optimizer. `./dev test platforms gcc` does the same with the newest.
    flags = ("-O2", "-U_FORTIFY_SOURCE", "-D_FORTIFY_SOURCE=3") if compiler.program == "g++" else ()
    compiler.run(*WARNINGS, *flags, "-c", "tests/build/past_faults.cpp", "-o", str(tmp_path / "out.o"), cached=True)


# A line for each form, and after `//` a part of its message. The lines without one are the cures.
SAMPLE = f"""namespace sample {{
namespace detail {{ template <class> inline constexpr bool is_flags = false; }}
template <> inline constexpr bool detail::is_flags<int> = true; // C2888
namespace detail {{ template <> inline constexpr bool is_flags<char> = true; }}
template <class T> using Answer = typename decltype(T::row(T()))::Answer; // C2510
template <class T> using Row = decltype(T::row(T()));
const char* getenv(const char*); // C4996
#ifdef _MSC_VER
#pragma warning(suppress : 4996)
#endif
inline const char* home() {{ return getenv("HOME"); }}
template <class T> int twice(T limit) {{ return 2 * limit; }} // C4459
inline constexpr int limit = 4;
struct Member {{ static constexpr int limit = 4; }};
template <class T> void wide() {{ if (sizeof(T) > limit) {{}} }} // C4127
template <class T> void flags() {{ if (detail::is_flags<T>) {{}} }} // C4127
template <class> inline const bool is_late = home();
template <class T> void late() {{ if (is_late<T>) {{}} }}
template <class T> void fine(int n) {{ if constexpr (sizeof(T) > 4) {{}} if (n > limit) {{}} }}
inline unsigned negated(unsigned n) {{ return -n; }} // C4146
inline constexpr const char* text = "{"x" * 16400}"; // C2026
inline void stop() {{ __builtin_trap(); }} // poisoned
[[gnu::cold]] void rare(); // poisoned
#ifdef __GNUC__
[[gnu::cold]] inline void guarded() {{ __builtin_trap(); }}
#endif
}}
"""


def test_each_form_is_found_and_no_cure(tmp_path: Path) -> None:
    (tmp_path / "sample.hpp").write_text(SAMPLE)
    found = re.findall(r"sample\.hpp:(\d+):.*?(C\d{4}|poisoned)", "\n".join(msvc_forms.faults([tmp_path])))
    marked = {(str(number), line.partition("// ")[2]) for number, line in enumerate(SAMPLE.split("\n"), 1)}
    assert set(found) == {(number, mark) for number, mark in marked if mark}
