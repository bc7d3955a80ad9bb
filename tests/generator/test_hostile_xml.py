"""Names and values from the XML either become sound C++ or are refused."""

import shutil
import subprocess

import pytest
from checkout import ROOT, edit, run


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("cl_ext_brew", "cl_../../brew", "not a valid name"),
        ("cl_ext_brew", "cl_ext" + "_long" * 60, "not a valid name"),
        ("CL_KETTLE_WHISTLES", "CL_X = 1}; int y{", "not a valid name"),
        ("CL_KETTLE_WHISTLES", "CL_KÉTTLE", "not a valid name"),
        ('depends="', 'depends="&quot;', "not a valid depends"),
        (">flags<", ">__attribute__<", "not a valid name"),
        (">flags<", ">cl_<", "not a valid name"),
        (">flags<", ">Extras<", "the parameter extras twice"),
        (">grams<", ">Title<", "the field title twice"),
        ("<type>MUG</type>", "void", "cannot be void"),
        ("<member><type>cl_uint", "<member><type>cl_recipe", "contains itself"),
        ("struct _cl_kettle*", "struct while*", "a struct cannot be named while"),
        ("clReleaseKettle", "clDropKettle", "needs both its retain and its release"),
        ('"24"', '"abort()"', "not an integer expression"),
        ('"24"', '"2_4"', "not an integer expression"),
        ('"24"', '"1 &lt;&lt; 9999"', "not an integer expression"),
        ('"24"', '"CL_TITLE_SIZE"', "in a circle"),
        ('"24"', '"0xFFFFFFFFFF * 0xFFFFFFFFFF"', "does not fit 64 bits"),
        ('"24"', '"(cl_kettle)24"', "does not fit its type"),
        ('"0x11"', '"0x100000000"', "does not fit its type"),
        ('bitpos="0"', 'bitpos="64"', "not an integer expression"),
    ],
    ids=lambda text: text[:20],
)
def test_refused(small, old, new, message):
    edit(small.xml, old, new)
    assert message in small.refusal()


def test_deep_nesting_is_refused(small):
    struct = '<type category="struct" name="cl_s{}"><member>cl_s{} inner</member></type>'
    edit(small.xml, "</types>", "".join(struct.format(n, n + 1) for n in range(2000)) + "</types>")
    assert "nested too deeply" in small.refusal()


def test_awkward_parameter_names_compile(registry, tmp_path):
    if not (compiler := shutil.which("g++") or shutil.which("clang++")):
        pytest.skip("no C++ compiler")
    names = "status created size value query entry has_entry name function table detail std class cl_cl_int cl_2d"
    awkward = "".join(f"<param>cl_uint {name}</param>" for name in names.split())
    query = "cl_odd_info param_name,size_t param_value_size,void* param_value,size_t* param_value_size_ret"
    tails = {"cl_mem clMakeOdd": ["cl_int* errcode_ret"], "void clOdd": [], "cl_int clGetOddInfo": query.split(",")}
    commands = "".join(
        f"<command><proto>{proto}</proto>{awkward}{''.join(f'<param>{p}</param>' for p in tail)}</command>"
        for proto, tail in tails.items()
    )
    required = "".join(f'<command name="{proto.split()[1]}"/>' for proto in tails)
    xml = tmp_path / "cl.xml"
    xml.write_bytes(registry.read_bytes())
    edit(xml, "</types>", "<type>typedef cl_uint cl_odd_info;</type></types>")
    edit(xml, "</commands>", f"{commands}</commands>")
    edit(xml, "</extensions>", f'<extension name="cl_odd"><require>{required}</require></extension></extensions>')
    outcome = run(ROOT, "generate", "--registry", xml, "--out", tmp_path)
    assert outcome.status == 0, outcome.err
    command = [compiler, "-std=c++20", "-fsyntax-only", f"-I{ROOT / 'include'}", f"-I{tmp_path}", "-xc++", "-"]
    compiled = subprocess.run(command, input="#include <clef/api/odd.hpp>\n", capture_output=True, text=True)
    assert compiled.returncode == 0, compiled.stderr
