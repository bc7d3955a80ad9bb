"""What host code adds to its kernels' needs: its build options, and the types that it puts into their text."""

import re
from collections.abc import Iterator

from clefgen.audit.capabilities import LANGUAGE, NEWER_BY_DEFAULT, language_from, version_name
from clefgen.audit.source import kernel, kernel_syntax
from clefgen.audit.source.data_flow import origins
from clefgen.audit.source.flow import Flow
from clefgen.audit.source.index import Index, Site, nodes_at, statement_of
from clefgen.audit.source.kernel_text import Kernels, stringified, strings
from clefgen.audit.source.logic import About, both, fact
from clefgen.audit.source.options import KernelPreprocessor, Option, host_values, option_strings
from clefgen.audit.source.preprocessor import LANGUAGE_MACRO
from clefgen.audit.source.text import File, Unit, words_in
from clefgen.audit.source.uses import Hit, Needs

_MACRO = re.compile(r"\b[A-Z_][A-Z0-9_]*\b")
_QUOTED_TYPE = re.compile(r'"\s*((?:double|half|u?long)[0-9]*)\s*"')
_PRINTED_NUMBER = re.compile(r"%[#0-9]*(?:ll?|z)?[diuxX]([uUlL]+)\Z")
_LONGEST_JOINT = 120
_MAY_BE_SPLICED = "the string may become part of a kernel"


def _type_needs(text: str) -> Needs:
    """What the names of types in a text need. A half may only be stored, so its uses decide."""
    names = (word for word in words_in(text) if word.startswith(("double", "half", "long", "ulong")))
    return tuple(dict.fromkeys(need for name in names for need in kernel.vocabulary().get(name, ())))


def _option_needs(option: Option) -> Needs:
    """What the value of a -D needs. A number that is printed into it has the suffix that follows."""
    printed = _PRINTED_NUMBER.search(option.spelling)
    literal = f"0{printed[1]}" if printed else option.value
    return kernel.vocabulary().get(option.value.removeprefix("unsigned ")) or kernel_syntax.needs_of_literal(literal)


def splices(index: Index, kernels: Kernels, preprocessor: KernelPreprocessor, flow: Flow) -> Iterator[Hit]:
    embedded = [unit for unit in kernels.sure if unit.is_embedded]
    for option in preprocessor.options:
        file, offset, spelling, macro, value, *_ = option
        if macro == LANGUAGE_MACRO and value:
            language = version_name(LANGUAGE, (int(value[0]), int(value[1])))
            yield Hit(file, offset, spelling, ((language,),), preprocessor.taken(option))
        elif kernels.sure and (needs := _option_needs(option)) and any(macro in one.file.words for one in kernels.sure):
            yield Hit(file, offset, spelling, needs, preprocessor.taken(option))
    if not kernels.sure:
        return
    for file, start, text in option_strings(index, "-cl-nv-"):
        for match in re.finditer(r"-cl-nv-[\w-]+", text):
            offset = start + match.start()
            yield Hit(file, offset, match[0], (("cl_nv_compiler_options",),), preprocessor.chosen(file, offset))
    open_options = [option for option in preprocessor.options if not option.value]
    splicing = dict.fromkeys([*(option.file for option in open_options), *(unit.file for unit in embedded)])
    for file in (one for one in splicing if not one.is_typed_kernels):
        yield from _type_names(file, flow)
    for unit in embedded:
        yield from _macros_among(unit, preprocessor, flow)
    typed = (
        {match[1] for unit in kernels.sure for match in kernel.MACRO_AS_TYPE.finditer(unit.bare)}
        if open_options
        else ()
    )
    for option in (one for one in open_options if one.macro in typed):
        statement = Site(option.file, statement_of(nodes_at(option.file, option.offset)))
        yield from (
            hit for site in origins(index, statement) if site.file not in splicing for hit in _quoted_types(site, flow)
        )


def unasked_language(hits: list[Hit], preprocessor: KernelPreprocessor) -> Iterator[Hit]:
    """Without -cl-std, the specification gives OpenCL C 1.x. Some drivers give their newest all the same."""
    newer = [hit for hit in hits if language_from((2, 0)) in hit.needs]
    if newer and preprocessor.shows_its_options and all(one.macro != LANGUAGE_MACRO for one in preprocessor.options):
        for hit in newer:
            doubt = fact(About.DOUBT, "no build is given -cl-std", hit.file.place(hit.offset))
            yield hit._replace(needs=((NEWER_BY_DEFAULT,),), condition=both(hit.condition, doubt))


def _type_names(file: File, flow: Flow) -> Iterator[Hit]:
    """A string that is only a type's name, beside kernels, may be spliced into one."""
    for start, text in strings(file.host):
        if (name := text.strip()).startswith(("double", "half", "ulong")) and (needs := kernel.vocabulary().get(name)):
            doubt = fact(About.DOUBT, _MAY_BE_SPLICED, file.place(start))
            yield Hit(file, start, f'"{name}"', needs, both(flow.at(file, start), doubt))


def _quoted_types(site: Site, flow: Flow) -> Iterator[Hit]:
    for match in _QUOTED_TYPE.finditer(site.file.host.code, site.node.start_byte, site.node.end_byte):
        doubt = fact(About.DOUBT, _MAY_BE_SPLICED, site.file.place(match.start()))
        yield Hit(
            site.file, match.start(), match[0], _type_needs(match[1]), both(flow.at(site.file, match.start()), doubt)
        )


def _macros_among(unit: Unit, preprocessor: KernelPreprocessor, flow: Flow) -> Iterator[Hit]:
    """The host's macros between the strings of a kernel, and in a kernel that a macro turns into a string."""
    file, bare = unit.file, unit.file.host.bare
    joints = ((end, end + len(re.split(r'[";,]', bare[end : end + _LONGEST_JOINT])[0])) for _, end in unit.pieces)
    places = {
        match[0]: match.start() for span in (*joints, *stringified(file.host)) for match in _MACRO.finditer(bare, *span)
    }
    for name, offset in places.items():
        for value, condition in host_values(preprocessor.host, file, offset, name) if name not in unit.macros else ():
            if len(value) < _LONGEST_JOINT and (needs := _type_needs(value)):
                yield Hit(file, offset, f"{name} as {value}", needs, both(condition, flow.at(file, offset)))
