#pragma once

#include <cstddef>

// Input past these is refused before anything is allocated for it. docs/limits.md lists them for users.
namespace scene::limits {

/// Arrays and objects inside one another in JSON.
inline constexpr size_t jsonDepth = 512;
/// What one accessor, compressed view or Draco mesh may expand to.
inline constexpr size_t decodedBytes = size_t{4} << 30U;
/// Nodes that one traversal may visit, counting a shared detail level at each of its uses.
inline constexpr size_t expandedNodes = 100'000'000;

} // namespace scene::limits
