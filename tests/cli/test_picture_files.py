"""Textures that browsers show, whatever is unusual or slightly wrong in their files. Pillow writes them."""
import io
import struct
import zlib

import numpy as np
import pytest
from pytest import approx

from harness import Builder, decode_png
from harness.pictures import RENDER, SQUARE_ON, UNLIT, square

Image = pytest.importorskip("PIL.Image", reason="Pillow is absent")
ORANGE = (204, 82, 0)
NOISE = np.random.default_rng(1).integers(0, 256, (32, 32, 3), "u1")


@pytest.fixture
def show(run):
    def draw(file, status=0):
        scene = Builder()
        texture = scene.add("textures", source=scene.add("images", name="art", bufferView=scene.view(file),
                                                         mimeType="image/png"))
        scene.node(mesh=square(scene, scene.material(texture=texture, extensions=UNLIT)))
        result = run(RENDER, "--size", 32, *SQUARE_ON, stdin=scene.glb(), status=status)
        return decode_png(result.stdout) if status == 0 else None, result.stderr
    return draw


def saved(picture, kind, **options):
    picture.save(file := io.BytesIO(), kind, **options)
    return file.getvalue()


def jpeg(mode="RGB", colour=ORANGE, **options):
    return saved(Image.new(mode, (32, 32), colour), "JPEG", quality=98, **options)


def ycck():
    """Pillow inverts each channel. Luma and chroma stand for the inks, which are the complement of the colour."""
    luma_and_chroma = Image.new("RGB", (1, 1), (0, 153, 255)).convert("YCbCr").getpixel((0, 0))
    file = bytearray(jpeg("CMYK", (*(255 - value for value in luma_and_chroma), 51)))
    file[file.index(b"Adobe") + 11] = 2
    return bytes(file)


def sampled_three_by_one():
    """Grey in every block, so any sampling factors fit the data: each block is a DC of 0 and an end of block."""
    file = bytearray(jpeg(colour=(128, 128, 128), subsampling=0))
    file[file.index(b"\xff\xc0") + 11] = 0x31
    bits = ("001010" * 3 + "0000" * 2) * 8
    return bytes(file[:file.index(b"\xff\xda") + 14]) + int(bits, 2).to_bytes(len(bits) // 8, "big") + b"\xff\xd9"


@pytest.mark.parametrize("file, colour", [
    (lambda: jpeg("CMYK", (0, 153, 255, 51)), ORANGE),
    (lambda: jpeg("CMYK", (0, 153, 255, 51), progressive=True), ORANGE),
    (ycck, ORANGE), (lambda: jpeg("L", 90), (90, 90, 90)), (lambda: jpeg(progressive=True), ORANGE),
    (sampled_three_by_one, (128, 128, 128)), (lambda: jpeg() + b"junk\xff\xd8", ORANGE),
    (lambda: jpeg().replace(b"\xff\xdb", b"junk\xff\0\xff\xff\xdb", 1), ORANGE),
    (lambda: jpeg().replace(b"\xff\xc0", b"\xff\xd0\xff\xc0", 1), ORANGE),
    (lambda: jpeg()[:-2] + bytes(40) + b"\xff\xd9", ORANGE)])
def test_a_whole_jpeg_is_drawn_without_a_word(show, file, colour):
    picture, said = show(file())
    assert said == "" and abs(picture - colour).max() <= 2


def test_a_jpeg_that_is_cut_short_is_drawn_as_far_as_it_goes_and_named(show):
    whole = saved(Image.fromarray(NOISE), "JPEG", subsampling=0)
    picture, said = show(whole[:-200])
    assert "'art' is damaged" in said
    assert picture[:16] == approx(np.asarray(Image.open(io.BytesIO(whole)))[:16], abs=1)
    assert "'art'" in show(whole[:whole.index(b"\xff\xda")], status=2)[1]


def test_a_progressive_jpeg_that_breaks_off_in_a_table_shows_its_earlier_scans(show):
    whole = jpeg(progressive=True)
    picture, said = show(whole[:whole.rindex(b"\xff\xc4") + 6])
    assert "damaged" in said and abs(picture - ORANGE).max() <= 2


def chunk(kind, content, flaw=0):
    return struct.pack(">I", len(content)) + kind + content + struct.pack(">I", zlib.crc32(kind + content) ^ flaw)


@pytest.mark.parametrize("depth", [8, 16])
@pytest.mark.parametrize("chunks", [
    lambda rows: chunk(b"tEXt", b"a\0b", 1) + chunk(b"IDAT", zlib.compress(rows)) + chunk(b"IEND", b""),
    lambda rows: chunk(b"iCCP", b"\0\7") + chunk(b"gAMA", b"") + chunk(b"IDAT", zlib.compress(rows)),
    lambda rows: chunk(b"PLTE", b"ab") + chunk(b"IDAT", zlib.compress(rows)) + chunk(b"IEND", b""),
    lambda rows: chunk(b"IDAT", zlib.compress(rows)),
    lambda rows: chunk(b"IDAT", zlib.compress(rows)) + chunk(b"IEND", b"", 1) + b"junk",
    lambda rows: chunk(b"IDAT", zlib.compress(rows + bytes(500))) + chunk(b"IEND", b""),
    lambda rows: chunk(b"IDAT", zlib.compress(rows)[:-4] + bytes(4)) + chunk(b"IEND", b""),
    lambda rows: chunk(b"IDAT", b"") + chunk(b"IDAT", zlib.compress(rows) + b"junk") + chunk(b"IEND", b"")])
def test_a_png_whose_pixels_are_whole_is_drawn(show, depth, chunks):
    rows = b"".join(b"\0" + row.repeat(depth // 8).tobytes() for row in NOISE)
    header = b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", struct.pack(">IIBB3x", 32, 32, depth, 2))
    assert (show(header + chunks(rows))[0] == NOISE).all()


def test_an_animated_webp_shows_its_first_frame(show):
    frames = [Image.fromarray(NOISE), Image.new("RGB", (32, 32))]
    assert (show(saved(frames[0], "WEBP", save_all=True, append_images=frames[1:], lossless=True))[0] == NOISE).all()
