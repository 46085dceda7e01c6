#include "formats/image/codecs.h"
#include "formats/image/image.h"
#include "libscene/base/error.h"
#include "libscene/base/math.h"

#include <doctest/doctest.h>

#include <random>

using namespace scene;
using namespace std::string_literals;

namespace {

Picture noise(PixelSize size, bool opaque) {
    std::mt19937 random(size.width);
    Picture picture(size);
    for (Pixel& pixel : picture.pixels)
        pixel = {random(), random(), random(), opaque ? UINT8_MAX : random()};
    return picture;
}

} // namespace

TEST_CASE("PNG and WebP keep every byte") {
    for (const ImageFormat format : {ImageFormat::png, ImageFormat::webp}) {
        for (const PixelSize size : {PixelSize{1, 1}, PixelSize{1, 40}, PixelSize{37, 2}, PixelSize{19, 23}}) {
            for (const bool opaque : {false, true}) {
                const Picture picture = noise(size, opaque);
                const Picture read = decodeImage(encodeImage(picture, format));
                CHECK((read.size == size && read.pixels == picture.pixels));
            }
        }
    }
}

TEST_CASE("a PNG that is compressed in several bands keeps every byte") {
    for (const PixelSize size : {PixelSize{300, 401}, PixelSize{50000, 3}}) {
        const Picture picture = noise(size, size.height > 3);
        CHECK((decodeImage(encodeImage(picture, ImageFormat::png)).pixels == picture.pixels));
    }
}

TEST_CASE("the header gives the size, and an image cut short anywhere is refused or marked as damaged") {
    for (const ImageFormat format : {ImageFormat::png, ImageFormat::jpeg, ImageFormat::webp}) {
        const Bytes encoded = encodeImage(noise({21, 9}, true), format);
        CHECK((imageSize(encoded) == PixelSize{21, 9}));
        // The last bytes hold no pixels.
        for (size_t length = 0; length + 20 < encoded.size(); length += 7) {
            if (format == ImageFormat::jpeg && length > asText(encoded).find("\xFF\xDA") + 14)
                CHECK(!decodeImage(encoded.slice(0, length)).damage.empty());
            else if (format != ImageFormat::jpeg || length < asText(encoded).find("\xFF\xDA"))
                CHECK_THROWS_AS(decodeImage(encoded.slice(0, length)), Error);
        }
    }
}

TEST_CASE("KTX2 has a size but no pixels") {
    const std::string header = "\xABKTX 20\xBB\r\n\x1A\n"s + std::string(8, 0) + "\0\x08\0\0\0\x04\0\0"s;
    CHECK((imageSize(asBytes(header)) == PixelSize{2048, 1024}));
    CHECK_THROWS_AS(decodeImage(asBytes(header)), Error);
}

TEST_CASE("HDR rows may be run-length encoded") {
    const std::string file = "#?RGBE\r\n\r\n-Y 1 +X 8\r\n\2\2\0\x08"
                             "\x88\x80"
                             "\2\x40\x20\x86\0"
                             "\x88\0"
                             "\x88\x82"s;
    const HdrPicture panorama = decodeHdr(asBytes(file));
    CHECK((panorama.radiance[0] == Vec3f(2, 1, 0)));
    CHECK((panorama.radiance[1] == Vec3f(2, 0.5, 0)));
    CHECK((panorama.radiance[7] == Vec3f(2, 0, 0)));
    for (size_t length = 0; length < file.size(); ++length)
        CHECK_THROWS_AS(decodeHdr(asBytes(file).first(length)), Error);
}
