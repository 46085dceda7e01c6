"""PNG to and from arrays shaped (row, column, channel)."""
import struct
import zlib
from collections import defaultdict
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

SIGNATURE = b"\x89PNG\r\n\x1a\n"
CHANNELS = {0: 1, 4: 2, 2: 3, 6: 4}


def encode_png(pixels: ArrayLike) -> bytes:
    """Samples are 16 bits if `pixels` is a uint16 array, and else 8."""
    samples = np.atleast_3d(pixels)
    samples = samples.astype(">u2" if samples.dtype == np.uint16 else "u1")
    height, width, channels = samples.shape
    colour = next(kind for kind, count in CHANNELS.items() if count == channels)
    chunks = [b"IHDR" + struct.pack(">IIBB3x", width, height, 8 * samples.itemsize, colour),
              b"IDAT" + zlib.compress(b"".join(b"\0" + row.tobytes() for row in samples)), b"IEND"]
    return SIGNATURE + b"".join(struct.pack(">I", len(c) - 4) + c + struct.pack(">I", zlib.crc32(c)) for c in chunks)


def unfilter(filters: np.ndarray, residuals: np.ndarray) -> np.ndarray:
    height, width, size = residuals.shape
    padded = np.zeros((height + 1, width + 1, size), np.int16)
    # A pixel depends only on those above and to its left, so a whole diagonal is restored at once.
    for diagonal in range(height + width - 1):
        y = np.arange(max(0, diagonal - width + 1), min(height, diagonal + 1))
        x = diagonal - y
        near = left, up, corner = padded[y + 1, x], padded[y, x + 1], padded[y, x]
        paeth = np.choose(np.argmin([abs(left + up - corner - n) for n in near], axis=0), near)
        predicted = np.choose(filters[y, None], [0 * left, left, up, (left + up) // 2, paeth])
        padded[y + 1, x + 1] = (residuals[y, x] + predicted) % 256
    return padded[1:, 1:].astype("u1")


def decode_png(source: Path | bytes) -> np.ndarray:
    """The stored channels as signed integers, so that differences do not wrap. No palettes or interlacing."""
    data = source.read_bytes() if isinstance(source, Path) else source
    assert data.startswith(SIGNATURE), "not a PNG"
    chunks: dict[bytes, bytes] = defaultdict(bytes)
    offset = len(SIGNATURE)
    while offset < len(data):
        size, kind = struct.unpack_from(">I4s", data, offset)
        end = offset + 8 + size
        assert data[end:end + 4] == struct.pack(">I", zlib.crc32(data[offset + 4:end])), "wrong checksum"
        chunks[kind] += data[offset + 8:end]
        offset = end + 4
    width, height, depth, colour, interlaced = struct.unpack(">IIBB2xB", chunks[b"IHDR"])
    assert depth >= 8 and not interlaced and b"IEND" in chunks
    rows = np.frombuffer(zlib.decompress(chunks[b"IDAT"]), "u1").reshape(height, -1)
    samples = unfilter(rows[:, 0], rows[:, 1:].reshape(height, width, CHANNELS[colour] * depth // 8))
    return samples.view(f">u{depth // 8}").astype(int)
