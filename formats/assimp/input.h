#pragma once

#include "libscene/core/bytes.h"

namespace scene::assimp {

/// A file for Assimp to read, which need not lie in memory.
struct Input {
    size_t size = 0;
    /// Fills `into` with the bytes from `start` on, all of which exist.
    std::function<void(size_t start, std::span<char> into)> copy;
};

inline Input inputOf(const Bytes& bytes) {
    return {bytes.size(),
            [bytes](size_t start, std::span<char> into) { asText(bytes).copy(into.data(), into.size(), start); }};
}

} // namespace scene::assimp
