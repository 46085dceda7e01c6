#pragma once

#include "formats/conventions/axes.h"
#include "formats/snapshot/snapshot.h"

#include <algorithm>
#include <bit>
#include <charconv>

// Numbers as the bytes and the text of exported files.
namespace scene {

template <class T>
void appendBytes(std::string& out, const T& value) {
    static_assert(std::endian::native == std::endian::little);
    out += asText(std::as_bytes(std::span(&value, 1)));
}

/// The shortest text that reads back the same.
template <class Number>
void appendNumber(std::string& out, Number number) {
    std::array<char, 32> digits{};
    out.append(digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), number).ptr);
}

/// Each component after a space.
template <class Vector>
void appendVector(std::string& out, const Vector& vector) {
    for (int axis = 0; axis < Vector::length(); ++axis)
        appendNumber(out += ' ', vector[axis] + 0);
}

/// Without the control characters that XML forbids.
inline std::string xmlSafe(std::string text) {
    std::ranges::replace_if(text, [](unsigned char letter) { return letter < ' '; }, '_');
    return text;
}

/// As the value of an XML attribute, in its quotes.
inline std::string xmlQuoted(const std::string& name) {
    std::string text = "\"";
    for (const char letter : xmlSafe(name))
        text += std::string_view("<>&\"").find(letter) == std::string_view::npos ? std::string(1, letter)
                                                                                 : fmt::format("&#{};", +letter);
    return text + '"';
}

/// Whether a surface lies so far from the origin that its world positions need doubles.
inline bool needsDoubles(const Snapshot& snapshot) {
    bool far = false;
    snapshot.forEachSurface([&](const Snapshot::Item& item, const Surface& surface) {
        far = far || glm::length(transformPoint(item.world, surface.positions.front())) > farFromOrigin;
    });
    return far;
}

} // namespace scene
