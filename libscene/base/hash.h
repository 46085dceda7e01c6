#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace scene {

/// A fast hash that is the same on every run and machine. Equal hashes do not prove equal bytes.
uint64_t hashBytes(std::span<const std::byte> bytes, uint64_t seed = 0);

} // namespace scene
