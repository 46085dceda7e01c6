#include "formats/io/uri.h"

#include "libscene/base/error.h"

#include <array>
#include <vector>

namespace scene::gltf {
namespace {

constexpr std::string_view base64Digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
constexpr uint8_t skipped = 64;
constexpr uint8_t invalid = 65;

constexpr std::array<uint8_t, 256> base64Values = [] {
    std::array<uint8_t, 256> values{};
    values.fill(invalid);
    for (size_t digit = 0; digit < base64Digits.size(); ++digit)
        values[static_cast<uint8_t>(base64Digits[digit])] = static_cast<uint8_t>(digit);
    values['='] = values[' '] = values['\n'] = values['\r'] = skipped;
    return values;
}();

Bytes fromBase64(std::string_view text) {
    std::vector<std::byte> bytes(text.size() * 3 / 4);
    std::byte* next = bytes.data();
    uint32_t bits = 0;
    unsigned bitCount = 0;
    for (const char digit : text) {
        const uint8_t value = base64Values[static_cast<uint8_t>(digit)];
        if (value == invalid)
            throw Error("its data URI is not valid base64");
        if (value == skipped)
            continue;
        bits = bits << 6U | value;
        bitCount += 6;
        if (bitCount >= 8) {
            bitCount -= 8;
            *next++ = static_cast<std::byte>(bits >> bitCount);
        }
    }
    bytes.resize(next - bytes.data());
    return Bytes::owning(std::move(bytes));
}

} // namespace

Bytes dataOf(std::string_view uri) {
    const size_t comma = uri.find(',');
    if (comma == std::string_view::npos)
        throw Error("its data URI has no comma");
    const std::string_view content = uri.substr(comma + 1);
    return uri.substr(0, comma).ends_with(";base64") ? fromBase64(content) : Bytes::owning(percentDecoded(content));
}

std::string dataUri(std::string_view mediaType, std::span<const std::byte> bytes) {
    std::string uri = fmt::format("data:{};base64,", mediaType);
    uri.reserve(uri.size() + bytes.size() / 3 * 4 + 4);
    for (size_t i = 0; i < bytes.size(); i += 3) {
        const size_t count = std::min<size_t>(3, bytes.size() - i);
        uint32_t bits = 0;
        for (size_t k = 0; k < 3; ++k)
            bits = bits << 8U | (k < count ? static_cast<uint32_t>(bytes[i + k]) : 0);
        for (size_t k = 0; k < 4; ++k)
            uri += k <= count ? base64Digits[bits >> (18 - 6 * k) & 63U] : '=';
    }
    return uri;
}

} // namespace scene::gltf
