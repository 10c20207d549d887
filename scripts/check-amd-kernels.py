#!/usr/bin/env python3
"""Checks what the compiler says of libsparse's kernels for gfx942, and lists each fault. Exits with 1 if there is one.

No kernel may use scratch memory, for spills or otherwise, but for those of complex doubles. Each must keep to its
launch bounds. Those that add floats atomically must use the hardware's instruction, not a loop of compare-and-swap.
"""

import argparse
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

TARGET = "hipv4-amdgcn-amd-amdhsa--gfx942"
BUNDLE = b"__CLANG_OFFLOAD_BUNDLE__"
REGISTERS = 512  # For each lane of a SIMD, which its waves share in units of 8.
SHARED_BYTES = 64 << 10
COMPLEX_DOUBLES = re.compile(r"Complex<double>|\(sparse_type\)3")
ADDS_FLOATS = re.compile(
    r"spmv::\(anonymous namespace\)::(Entry|Run|List)Kernel<sparse::ElementTypes<\(sparse_type\)[0-3],"
)


class Tools:
    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def __call__(self, name: str, *arguments: object, text: str = "") -> str:
        return subprocess.check_output([self.folder / name, *map(str, arguments)], input=text, text=True)


def code_objects(run: Tools, library: Path, scratch: Path) -> Iterator[Path]:
    """The library has a bundle for each source file."""
    section, bundle, code = scratch / "section", scratch / "bundle", scratch / "code"
    run("llvm-objcopy", f"--dump-section=.hip_fatbin={section}", library, "/dev/null")
    for rest in section.read_bytes().split(BUNDLE)[1:]:
        bundle.write_bytes(BUNDLE + rest)
        run(
            "clang-offload-bundler",
            "--unbundle",
            "--type=o",
            f"--targets={TARGET}",
            f"--input={bundle}",
            f"--output={code}",
        )
        yield code


def kernels_in(run: Tools, code: Path) -> Iterator[tuple[str, dict[str, int], str]]:
    """The name, metadata and instructions of each of libsparse's own kernels."""
    listing = run("llvm-objdump", "--disassemble", "--no-leading-addr", code)
    bodies = dict(re.findall(r"^<(\S+)>:\n((?:.+\n)*)", listing, re.MULTILINE))
    for record in run("llvm-readelf", "--notes", code).split("\n  - ")[1:]:
        if symbol := re.search(r"\.name: +(\S*run_kernel\S*)", record):
            numbers = {key: int(value) for key, value in re.findall(r"\.(\w+): +(\d+)$", record, re.MULTILINE)}
            yield run("llvm-cxxfilt", symbol[1]).strip(), numbers, bodies[symbol[1]]


def faults_of(name: str, numbers: dict[str, int], instructions: str) -> Iterator[str]:
    threads, waves = map(int, re.findall(r"\d+", name)[:2])
    if numbers["private_segment_fixed_size"] and not COMPLEX_DOUBLES.search(name):
        yield f"{numbers['private_segment_fixed_size']} bytes of scratch memory"
    if numbers["group_segment_fixed_size"] > SHARED_BYTES:
        yield f"{numbers['group_segment_fixed_size']} bytes of shared memory"
    if numbers["max_flat_workgroup_size"] != threads:
        yield f"compiled for {numbers['max_flat_workgroup_size']} threads"
    if (numbers["vgpr_count"] + 7) // 8 * 8 * waves > REGISTERS:
        yield f"{numbers['vgpr_count']} registers leave no room for {waves} waves"
    if ADDS_FLOATS.search(name) and ("cmpswap" in instructions or "global_atomic_add_f" not in instructions):
        yield "floats are not added by the hardware"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--llvm", type=Path, default="/opt/rocm/llvm/bin", metavar="FOLDER", help="of LLVM's tools")
    parser.add_argument("library", type=Path, help="libsparse.so, built for gfx942")
    options = parser.parse_args()
    run = Tools(options.llvm)
    with tempfile.TemporaryDirectory() as scratch:
        kernels = [each for code in code_objects(run, options.library, Path(scratch)) for each in kernels_in(run, code)]
    faults = [f"{kernel[0]}: {fault}" for kernel in kernels for fault in faults_of(*kernel)]
    adders = sum(ADDS_FLOATS.search(name) is not None for name, _, _ in kernels)
    print(*faults, f"{len(kernels)} kernels, of which {adders} add floats atomically; {len(faults)} faults.", sep="\n")
    return 1 if faults or not adders else 0


if __name__ == "__main__":
    sys.exit(main())
