#pragma once

#include "libscene/core/storage.h"

#include <cstring>

// Single numbers in an accessor's bytes.
namespace scene {

/// `place` need not be aligned.
template <class T>
T valueAt(const std::byte* place) {
    T value;
    std::memcpy(&value, place, sizeof value);
    return value;
}

/// Calls `work` with a value of the C++ type that `component` stands for.
template <class Work>
auto withComponentType(Component component, const Work& work) {
    switch (component) {
        case Component::i8: return work(int8_t{});
        case Component::u8: return work(uint8_t{});
        case Component::i16: return work(int16_t{});
        case Component::u16: return work(uint16_t{});
        case Component::u32: return work(uint32_t{});
        default: return work(float{});
    }
}

} // namespace scene
