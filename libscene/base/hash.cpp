#include "libscene/base/hash.h"

// Compiled in, so that no executable loads a library for it.
#define XXH_INLINE_ALL
#include <xxhash.h>

namespace scene {

uint64_t hashBytes(std::span<const std::byte> bytes, uint64_t seed) {
    return XXH3_64bits_withSeed(bytes.data(), bytes.size(), seed);
}

} // namespace scene
