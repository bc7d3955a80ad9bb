"""handwritten.toml says what the handwritten headers say, as libclang reads them."""

import shutil
import tomllib

import pytest
from checkout import ROOT
from header_facts import DATA_FILE, Headers, changes, rewritten

UPDATE = "`.venv/bin/python tests/generator/header_facts.py`"
SAMPLE = {
    "box.hpp": """
        #include <clef/detail/any/name.hpp>
        namespace clef {
        class Forward; // class Comment {
        template <class T> class [[nodiscard]] Box { public: void open(); private: void seal(); };
        template <> class Box<Forward> {};
        template <> struct detail::Trait<Forward> {};
        template <class T> void Box<T>::seal() {}
        enum class Shade { dark };
        using Alias = Box<int>;
        template <class T> concept Boxed = requires { T::box; };
        inline constexpr int limit{3};
        inline Box<int> make() { return {}; }
        bool operator==(Shade, Box<int>);
        class Sampler {};
        }
        namespace clef::gl { struct Inner {}; }
        namespace other { class Foreign {}; }
    """,
    "detail/any/name.hpp": """
        namespace clef::detail {
        template <class> struct Trait;
        inline void hidden() {
            call<c::Finish>(); // call<c::Flush>();
            fail("call<c::Flush>()", c::Flush::name);
            call<detail::c::CreateProgramWithIL>();
            call<c::CreatePipe>();
            ProfilingInfoView view;
        }
        }
    """,
    "ext/stop.hpp": """
        #include <clef/api/khr_terminate_context.hpp>
        namespace clef { class Stop { void now() { api::KhrTerminateContext{}.terminate_context_khr(); } }; }
    """,
}


@pytest.fixture(scope="module", autouse=True)
def _needs_clang():
    if not shutil.which("clang++"):
        pytest.skip("clang++ is not installed")


@pytest.fixture(scope="module")
def sample(tmp_path_factory):
    root = tmp_path_factory.mktemp("sample")
    files = {f"include/clef/{name}": code for name, code in SAMPLE.items()}
    for name, code in (files | {"generated/clef/api/khr_terminate_context.hpp": ""}).items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(code)
    shutil.copy(ROOT / "generated/api.json", root / "generated")
    return Headers(root / "include", root / "generated")


def test_the_data_is_what_the_headers_say():
    text = DATA_FILE.read_text()
    stated = tomllib.loads(text)
    facts = Headers(ROOT / "include").facts(stated)
    if lines := changes(stated, facts):
        pytest.fail("\n".join([f"Run {UPDATE}, or edit {DATA_FILE}:", *lines]), pytrace=False)
    assert text == rewritten(text, facts), f"keep the file sorted, with one item a line, as {UPDATE} writes it"


def test_only_declarations_in_namespace_clef_are_names(sample):
    assert set(sample.declared) == {"Alias", "Box", "Boxed", "Sampler", "Shade", "Stop", "gl", "limit", "make"}


def test_only_public_functions_count(sample):
    assert sample.functions() == {"make", "open"}


def test_a_command_is_wrapped_if_called_and_not_if_mentioned(sample):
    by_tag = {"clFinish", "clCreatePipe", "clCreateProgramWithIL", "clCreateProgramWithILKHR"}
    by_generated_code = {"clGetEventProfilingInfo", "clRetainSampler", "clReleaseSampler"}
    assert sample.wrapped() == by_tag | by_generated_code | {"clTerminateContextKHR"}


def test_each_line_to_change_is_named(sample):
    stated = sample.facts({"headers": {}, "names": {"Box": ["CL_VERSION_2_0"]}})
    assert stated["names"]["Box"] == ["CL_VERSION_2_0"]
    assert changes(stated, sample.facts(stated)) == []

    stated["commands"].append("clFlush")
    stated["functions"].remove("open")
    del stated["headers"]["clef/ext/stop.hpp"]
    stated["names"] |= {"Box": ["CL_VERSION_3_0"], "Stop": ["cl_khr_semaphore"]}
    assert changes(stated, sample.facts(stated)) == [
        'remove from commands: "clFlush",',
        'add to functions: "open",',
        'add to headers: "clef/ext/stop.hpp" = ["cl_khr_terminate_context"]',
        'remove from names: Box = ["CL_VERSION_3_0"]',
        'remove from names: Stop = ["cl_khr_semaphore"]',
        "add to names: Box = []",
        'add to names: Stop = ["cl_khr_terminate_context"]',
    ]
