"""Random structs in OpenCL C, kernels that measure and fill them, and the C++ that checks both."""

import random
from dataclasses import dataclass

INTEGERS = ["char", "uchar", "short", "ushort", "int", "uint", "long", "ulong"]
NUMBERS = [*INTEGERS, "float"]
PRELUDE = """
typedef enum { low = -3, high = 100 } Level;
typedef short wide_short __attribute__((aligned(8)));
typedef uchar triple[3];
"""


@dataclass
class Shape:
    spelling: str
    numbers: list[str]
    """The path to each number that is filled: members, indices and at last a lane, such as "[1].m0.s2"."""
    may_be_packed: bool = False


class Structs:
    def __init__(self, seed: int, count: int) -> None:
        self.random = random.Random(seed)
        self.shapes: list[Shape] = []
        self.members: dict[str, list[str]] = {}
        self.declarations = PRELUDE
        for index in range(count):
            self.declare(f"S{index}")

    def declare(self, name: str) -> None:
        self.members[name] = []
        keyword = self.random.choice(["struct"] * 4 + ["union"])
        packed = self.random.random() < 0.25
        attributes = ["packed"] * packed + self.maybe_aligned(0.15)
        body, numbers = self.body(keyword, self.members[name], may_nest=not packed, may_pack=True)
        self.declarations += f"typedef {keyword} {attribute(attributes)} {{ {body} }} {name};\n"
        holds_packed = any(f"{shape.spelling} " in body for shape in self.shapes if shape.may_be_packed)
        self.shapes.append(Shape(name, numbers, packed or "packed" in body or holds_packed))

    def maybe_aligned(self, chance: float) -> list[str]:
        return [f"aligned({1 << self.random.randint(0, 6)})"] * (self.random.random() < chance)

    def body(self, keyword: str, members: list[str], may_nest: bool, may_pack: bool) -> tuple[str, list[str]]:
        """clefgen refuses an anonymous member of a packed record, and anything packed in an anonymous struct."""
        texts, filled = [], []
        for _ in range(self.random.randint(1, 5)):
            if may_nest and self.random.random() < 0.12:
                inner = self.random.choice(["struct", "union"])
                text, numbers = self.body(inner, members, keyword == "struct", may_pack and inner == "union")
                texts.append(f"{inner} {{ {text} }};")
            else:
                name, shape = f"m{len(members)}", self.shape(may_pack)
                members.append(name)
                extents = [self.random.randint(1, 3) for _ in range(self.random.choice([0, 0, 0, 1, 2]))]
                extents *= shape.spelling != "wide_short"
                attributes = self.maybe_aligned(0.1) + ["packed"] * (may_pack and self.random.random() < 0.07)
                texts.append(f"{shape.spelling} {name}{brackets(extents)} {attribute(attributes)};")
                last = brackets([extent - 1 for extent in extents])
                numbers = [f".{name}{last}{path}" for path in shape.numbers]
            filled.append(numbers)
        return " ".join(texts), self.random.choice(filled) if keyword == "union" else [p for f in filled for p in f]

    def shape(self, may_pack: bool) -> Shape:
        pick = self.random.random()
        simple = [shape for shape in self.shapes if len(self.members[shape.spelling]) < 4 and len(shape.numbers) < 5]
        simple = [shape for shape in simple if may_pack or not shape.may_be_packed]
        if pick < 0.2 and simple:
            return self.random.choice(simple)
        if pick < 0.3:
            return self.random.choice([Shape("Level", [""]), Shape("wide_short", [""]), Shape("triple", ["[2]"])])
        if pick < 0.6:
            lanes = self.random.choice([2, 3, 3, 4, 8, 16])
            return Shape(f"{self.random.choice(NUMBERS)}{lanes}", [f".s{lanes - 1:x}"])
        return Shape(self.random.choice(NUMBERS), [""])

    def opencl(self) -> str:
        """`measure` writes every size, alignment and offset. `fill` numbers the second element of each buffer."""
        text = self.declarations + "kernel void measure(global uchar* memory, global ulong* out) {\n"
        for shape in self.shapes:
            name = shape.spelling
            text += (
                f"    {{ global {name}* s = (global {name}*)memory; *out++ = sizeof *s; *out++ = __alignof__({name});\n"
            )
            text += "".join(f"      *out++ = (global uchar*)&s->{member} - memory;\n" for member in self.members[name])
            text += "    }\n"
        pointers = ", ".join(f"global {shape.spelling}* s{index}" for index, shape in enumerate(self.shapes))
        text += f"}}\nkernel void fill({pointers}) {{\n"
        for index, shape in enumerate(self.shapes):
            text += "".join(f"    s{index}[1]{path} = {value(at)};\n" for at, path in enumerate(shape.numbers))
        return text + "}\n"

    def cpp(self) -> str:
        """Statements for layouts.hpp."""
        text = ""
        for index, shape in enumerate(self.shapes):
            name = f"random_structs::{shape.spelling}"
            text += f"CHECK(*measured++ == sizeof({name}));\nCHECK(*measured++ == alignof({name}));\n"
            text += "".join(f"CHECK(*measured++ == offsetof({name}, {m}));\n" for m in self.members[shape.spelling])
            text += f"const clef::Buffer<{name}> s{index}{{context, 2}};\n"
        text += f"queue.launch(kernels.fill, 1, {', '.join(f's{index}' for index in range(len(self.shapes)))});\n"
        for index, shape in enumerate(self.shapes):
            text += f"const auto S{index} = second(queue, s{index});\n"
            text += "".join(f"CHECK({reach(f'S{index}', p)} == {value(at)});\n" for at, p in enumerate(shape.numbers))
        return text


def value(index: int) -> int:
    return index % 100 + 1


def attribute(attributes: list[str]) -> str:
    return f"__attribute__(({', '.join(attributes)}))" if attributes else ""


def brackets(extents: list[int]) -> str:
    return "".join(f"[{extent}]" for extent in extents)


def reach(start: str, path: str) -> str:
    """The C++ for a path, where any member may be a clef::Unaligned."""
    for step in path.split(".")[1:]:
        start = f"{start}.s[0x{step[1]}]" if step.startswith("s") else f"plain({start}.{step})"
    return start
