#!/usr/bin/env python3
"""Usage: check-manual.py LIBRARY_FOLDER. Checks the manual's links, and its C and C++ samples.

A sample is one of these:
- a whole program, which is run on the host target's library and must print the block that follows it;
- an excerpt of the file that a comment "from:" above it names;
- statements, which must compile after the declarations of a comment "given:" above them.
"""

import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
BLOCK = re.compile(r"^(?:<!-- (given|from): (.*?) ?-->\n)?```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
COMPILERS = {"c": ["gcc", "-xc", "-std=c99"], "cpp": ["g++", "-xc++", "-std=c++17"]}
HEADERS = {"c": "sparse/sparse.h", "cpp": "sparse/sparse.hpp"}


def prose(page: Path) -> str:
    return BLOCK.sub("", page.read_text(encoding="utf-8"))


def anchors(page: Path) -> set[str]:
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def broken_links(page: Path) -> Iterator[str]:
    for name, anchor in re.findall(r"\]\(([^):#]*)(?:#([^)]*))?\)", prose(page)):
        target = page.parent / name if name else page
        if not target.exists() or (anchor and anchor not in anchors(target)):
            yield f"the link to {name}#{anchor} leads nowhere"


def compile_sample(language: str, source: str, *options: str) -> str:
    """The compiler's complaints."""
    includes = [f"-I{ROOT / folder}" for folder in ("library/include", "clients/examples")]
    command = [*COMPILERS[language], "-Werror", "-Wpedantic", "-DEXAMPLE_HOST", *includes, "-", *options]
    return subprocess.run(command, input=source, text=True, capture_output=True, check=False).stderr


def run_sample(language: str, source: str, library: Path) -> str:
    with tempfile.TemporaryDirectory() as folder:
        program = f"{folder}/sample"
        complaints = compile_sample(
            language, source, f"-o{program}", f"-L{library}", f"-Wl,-rpath,{library}", "-lsparse"
        )
        return complaints or subprocess.check_output(program, text=True)


def wrong_samples(page: Path, library: Path) -> Iterator[str]:
    blocks = BLOCK.findall(page.read_text(encoding="utf-8"))
    for number, (kind, argument, language, code) in enumerate(blocks):
        if kind == "from":
            if " ".join(code.split()) not in " ".join((ROOT / argument).read_text(encoding="utf-8").split()):
                yield f"this is not in {argument}:\n{code}"
        elif language in COMPILERS and "int main(" in code:
            if (printed := run_sample(language, code, library)) != blocks[number + 1][3]:
                yield f"a program printed:\n{printed}"
        elif language in COMPILERS:
            body = re.sub(r"^#include.*", "", code, flags=re.MULTILINE)
            source = f"#include <{HEADERS[language]}>\nvoid sample(void) {{ {argument}\n{body}}}\n"
            if complaints := compile_sample(language, source, "-fsyntax-only"):
                yield complaints


if __name__ == "__main__":
    library_folder = Path(sys.argv[1]).resolve()
    faults = [
        f"{page.relative_to(ROOT)}: {fault}"
        for page in sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])
        for fault in [*broken_links(page), *wrong_samples(page, library_folder)]
    ]
    sys.exit("\n".join(faults) or None)
