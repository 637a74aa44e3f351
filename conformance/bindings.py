"""Reads the Rust bindings of a C API, and says in C++ what they claim about it."""

import re
from collections.abc import Iterator

# Each scalar's name in C, and its size.
SCALARS = {
    "c_void": ("void", 0),
    "c_char": ("char", 1),
    "c_uchar": ("unsigned char", 1),
    "c_ushort": ("unsigned short", 2),
    "c_int": ("int", 4),
    "c_uint": ("unsigned int", 4),
    "u32": ("uint32_t", 4),
    "f32": ("float", 4),
    "f64": ("double", 8),
    "c_long": ("long", 8),
    "c_longlong": ("long long", 8),
    "c_ulonglong": ("unsigned long long", 8),
    "u64": ("uint64_t", 8),
    "usize": ("size_t", 8),
}
# The names that the generator makes up for nested types.
NESTED = re.compile("__bindgen|_union_")


class Bindings:
    """The declarations of one file, without those that are for other releases only."""

    def __init__(self, source: str, release: str) -> None:
        items = re.findall(r"^((?:#\[[^\]]*\]\n)*)(pub (?:unsafe fn [^{]*|[^{;]*(?:;|\{.*?^\})))", source, re.M | re.S)
        text = "\n".join(item for marks, item in items if "cuda-" not in marks or release in marks)
        text = text.replace("::core::ffi::", "")
        self.numbers = dict(re.findall(r"^(?: {4}|pub const )(\w+)(?:: \w+)? = (-?\d+)[,;]", text, re.M))
        self.aliases = dict(re.findall(r"^pub type (\w+) =\s*([^;]*);", text, re.M))
        self.aliases |= {alias: name for name, alias in re.findall(r"pub use self::(\w+) as (\w+);", text)}
        self.aliases |= dict.fromkeys(re.findall(r"^pub enum (\w+)", text, re.M), "c_uint")
        self.aliases |= dict(re.findall(r"^pub struct (\w+)\(pub (.*)\);", text, re.M))
        records = re.findall(r"^pub (struct|union) (\w+) \{(.*?)^\}", text, re.M | re.S)
        self.records = {name: (kind, re.findall(r"pub (\w+):\s*(.*),", body)) for kind, name, body in records}
        self.prototypes = {
            name: f"{c_type(result)} (*)({', '.join(map(c_type, re.findall(': ([^,]*)', parameters)))})"
            for name, parameters, result in re.findall(r"^pub unsafe fn (cu(?:da)?[A-Z]\w+)\((.*)\) -> (.*\S)", text, re.M)
        }

    def type_names(self) -> set[str]:
        return {name for name in self.aliases if not NESTED.search(name)}

    def named_records(self) -> set[str]:
        """The structures and unions that have a name in C, and fields."""
        return {name for name, (_, fields) in self.records.items() if fields and not NESTED.search(name)}

    def layout_facts(self, name: str) -> list[str]:
        offsets = [f"offsetof({name}, {path}) == {offset}" for path, offset in self.members(name, "", 0)]
        return [f"sizeof({name}) == {self.size_and_alignment(name)[0]}", *offsets]

    def members(self, name: str, prefix: str, start: int) -> Iterator[tuple[str, int]]:
        """The path and offset of each field, and of those of nested types. Reserved fields shrink, and are left out."""
        for field, field_type, offset in self.record(name)[2]:
            is_anonymous = field.startswith("__bindgen")
            path = prefix + re.sub("^(type|fn)_$", r"\1", field)
            if not is_anonymous and not field.startswith("reserved"):
                yield path, start + offset
            if NESTED.search(field_type) and not field.startswith("reserved"):
                yield from self.members(field_type, prefix if is_anonymous else f"{path}.", start + offset)

    def size_and_alignment(self, name: str) -> tuple[int, int]:
        if name.startswith(("*", "::core::option")):
            return 8, 8
        if array := re.fullmatch(r"\[(.*); (\d+)usize\]", name):
            size, alignment = self.size_and_alignment(array[1])
            return size * int(array[2]), alignment
        if name in self.aliases:
            return self.size_and_alignment(self.aliases[name])
        if name in self.records:
            return self.record(name)[:2]
        return SCALARS[name][1], SCALARS[name][1]

    def record(self, name: str) -> tuple[int, int, list[tuple[str, str, int]]]:
        """The size, the alignment, and each field's name, type and offset, as C lays them out."""
        kind, fields = self.records[name]
        end, widest, placed = 0, 1, []
        for field, field_type in fields:
            size, alignment = self.size_and_alignment(field_type)
            offset = 0 if kind == "union" else end + -end % alignment
            placed.append((field, field_type, offset))
            end, widest = max(end, offset + size), max(widest, alignment)
        return end + -end % widest, widest, placed


def c_type(rust: str) -> str:
    if pointer := re.fullmatch(r"\*(mut|const) (.*)", rust):
        return c_type(pointer[2]) + (" const *" if pointer[1] == "const" else " *")
    return SCALARS[rust][0] if rust in SCALARS else rust
