"""Usage: generate.py HEADERS OUTPUT. Writes the Fortran module `sparse` from the C headers in a folder."""

import re
import sys
import textwrap
from collections.abc import Iterator
from pathlib import Path

NUMBERS = {
    "int": "integer(c_int)",
    "uint32_t": "integer(c_int32_t)",
    "int64_t": "integer(c_int64_t)",
    "size_t": "integer(c_size_t)",
    "float": "real(c_float)",
    "double": "real(c_double)",
}
POINTER = "type(c_ptr)"
ENUM = re.compile(r"(?:typedef enum SPARSE_ENUM_BASE|enum) \{([^}]*)\} ?(\w*);")
HANDLE = re.compile(r"typedef struct \w+\* (\w+);")
STRUCT = re.compile(r"typedef struct \{([^}]*)\} (\w+);")
FUNCTION = re.compile(r"SPARSE_API ([^(;]+) (\w+)\(([^)]*)\);")
DECLARATION = re.compile(r"(const )?(\w+)(\**) (\w+)(?:\[(\d+)\])?")

START = """\
! libsparse's C API for Fortran 2018. It is generated from the C headers, which document each function.
module sparse
  use, intrinsic :: iso_c_binding
  implicit none
"""
END = """
contains

  ! The text that a function such as sparse_last_error points to.
  function sparse_text(pointer) result(text)
    type(c_ptr), intent(in) :: pointer
    character(:), allocatable :: text
    character(kind=c_char), pointer :: characters(:)
    integer :: length

    text = ""
    if (.not. c_associated(pointer)) return
    call c_f_pointer(pointer, characters, [huge(length)])
    length = 0
    do while (characters(length + 1) /= c_null_char)
      length = length + 1
    end do
    text = transfer(characters(:length), repeat(" ", length))
  end function
end module
"""


def read_in_order(header: Path, seen: set[Path]) -> str:
    """A header without its comments, after those that it includes."""
    if header in seen:
        return ""
    seen.add(header)
    text = re.sub(r"/\*.*?\*/", "", header.read_text(encoding="utf-8"), flags=re.DOTALL)
    included = re.findall(r'#include "sparse/(.*)"', text)
    return "".join(read_in_order(header.with_name(name), seen) for name in included) + text


def parse(declaration: str) -> tuple[bool, str, int, str, str | None]:
    """Whether it is const, its type, its number of stars, its name, and any array's size."""
    match = DECLARATION.fullmatch(declaration.strip())
    if not match:
        sys.exit(f"Cannot translate the declaration '{declaration.strip()}'.")
    return bool(match[1]), match[2], len(match[3]), match[4], match[5]


class Api:
    def __init__(self, text: str) -> None:
        self.versions = re.findall(r"#define (SPARSE_VERSION_\w+) (\d+)", text)
        self.text = " ".join(re.sub(r"^#.*", "", text, flags=re.MULTILINE).split())
        self.structs = {name: members for members, name in STRUCT.findall(self.text)}
        self.types = NUMBERS | {name: f"type({name})" for name in self.structs}
        self.types |= {name: POINTER for name in HANDLE.findall(self.text)}
        self.types |= {name: NUMBERS["int"] for _, name in ENUM.findall(self.text)}

    def constants(self) -> Iterator[str]:
        enumerators = [each for body, _ in ENUM.findall(self.text) for each in body.split(",")]
        for name, value in self.versions + [each.strip().split(" = ") for each in enumerators]:
            number = 1 << int(value[5:]) if value.startswith("1 << ") else int(value)
            yield f"  integer(c_int), parameter :: {name} = {number}"

    def member(self, declaration: str) -> str:
        """Every member starts as zero, which is what the C API takes for a default."""
        if callback := re.search(r"\(\*(\w+)\)", declaration):
            return f"type(c_funptr) :: {callback[1]} = c_null_funptr"
        _, c_type, stars, name, size = parse(declaration)
        fortran = POINTER if stars else self.types[c_type]
        zero = "c_null_ptr" if fortran == POINTER else f"{c_type}()" if c_type in self.structs else "0"
        return f"{fortran} :: {name}{f'({size})' if size else ''} = {zero}"

    def derived_types(self) -> Iterator[str]:
        for name, members in self.structs.items():
            yield f"\n  type, bind(c) :: {name}"
            yield from (f"    {self.member(each)}" for each in members.split(";")[:-1])
            yield "  end type"

    def argument(self, declaration: str) -> str:
        """Addresses that may be on the device go by value. An optional argument that is absent is a null pointer."""
        is_const, c_type, stars, name, _ = parse(declaration)
        if stars == 0:
            return f"{self.types[c_type]}, value :: {name}"
        if stars == 2:
            return f"{POINTER}, intent(out) :: {name}"
        if c_type == "char":
            return f"character(kind=c_char), intent(in), optional :: {name}(*)"
        if c_type == "void" or (is_const and c_type in NUMBERS):
            return f"{POINTER}, value :: {name}"
        return f"{self.types[c_type]}, intent({'in' if is_const else 'inout'}), optional :: {name}"

    def interfaces(self) -> Iterator[str]:
        functions = FUNCTION.findall(self.text)
        if len(functions) != self.text.count("SPARSE_API "):
            sys.exit("Cannot translate every function of the headers.")
        yield "\n  interface"
        for result, name, parameters in functions:
            declarations = [] if parameters == "void" else parameters.split(",")
            names = ", ".join(parse(each)[3] for each in declarations)
            heading = f"    {POINTER if '*' in result else self.types[result]} function {name}({names}) bind(c)"
            yield " &\n".join(textwrap.wrap(heading, 116, subsequent_indent=" " * 8))
            yield "      import"
            yield from (f"      {self.argument(each)}" for each in declarations)
            yield "    end function\n"
        yield "  end interface"


if __name__ == "__main__":
    api = Api(read_in_order(Path(sys.argv[1]) / "sparse.h", set()))
    lines = [START, *api.constants(), *api.derived_types(), *api.interfaces(), END]
    Path(sys.argv[2]).write_text("\n".join(lines), encoding="utf-8")
