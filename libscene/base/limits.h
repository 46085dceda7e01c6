#pragma once

#include <cstddef>

// Input past these is refused before anything is allocated for it. docs/limits.md lists them for users.
namespace scene::limits {

/// Arrays and objects inside one another in JSON.
inline constexpr size_t jsonDepth = 512;
/// What one accessor, compressed view or Draco mesh may expand to.
inline constexpr size_t decodedBytes = size_t{4} << 30U;
/// The nodes of a scene, counting a shared detail level at each of its uses, and each primitive of each instance.
inline constexpr size_t expandedNodes = 100'000'000;

/// The bytes that `stored` bytes may stand for, so that a small file cannot claim much memory. Deflate stops at a
/// quarter of this ratio.
constexpr size_t expansionOf(size_t stored) {
    return (size_t{256} << 20U) + 4096 * stored;
}

} // namespace scene::limits
