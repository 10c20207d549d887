"""Writes a small file of each binary format into the folder given, for the fuzzer to start from."""

import struct
import sys
import zipfile
from pathlib import Path


def npy(kind, shape, data):
    header = f"{{'descr': '{kind}', 'fortran_order': False, 'shape': {shape}, }}\n".encode()
    return b"\x93NUMPY\1\0" + struct.pack("<H", len(header)) + header + data


folder = Path(sys.argv[1])
offsets, columns, values = struct.pack("<3i", 0, 1, 2), struct.pack("<2i", 3, 0), struct.pack("<2d", 5, 6)

sizes = struct.pack("<4i", 10602, 2, 4, 2)
(folder / "seed.csr").write_bytes(b"#rocALUTION binary csr file\n" + sizes + offsets + columns + values)

start = b"ROCSPARSEIO.1".ljust(16 + 512, b"\0") + struct.pack("<12q", 3, 0, 0, 2, 4, 2, 1, 1, 0, 0, 3, 0)
arrays = [
    struct.pack("<2q", size, len(data) // size) + data for size, data in [(4, offsets), (4, columns), (8, values)]
]
(folder / "seed.bin").write_bytes(start + b"".join(arrays))

with zipfile.ZipFile(folder / "seed.npz", "w") as archive:
    archive.writestr("format.npy", npy("|S3", (), b"csr"))
    archive.writestr("shape.npy", npy("<i4", (2,), struct.pack("<2i", 2, 4)))
    archive.writestr("indptr.npy", npy("<i4", (3,), offsets))
    archive.writestr("indices.npy", npy("<i4", (2,), columns))
    archive.writestr("data.npy", npy("<f8", (2,), values))
