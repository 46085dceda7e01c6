#include "libscene/core/storage.h"

#include <array>

namespace scene {

size_t componentSize(Component component) {
    return component <= Component::u8 ? 1 : component <= Component::u16 ? 2 : 4;
}

size_t componentCount(ElementType type) {
    constexpr std::array<size_t, 7> counts{1, 2, 3, 4, 4, 9, 16};
    return counts[static_cast<size_t>(type)];
}

size_t columnCount(ElementType type) {
    constexpr std::array<size_t, 7> counts{1, 1, 1, 1, 2, 3, 4};
    return counts[static_cast<size_t>(type)];
}

size_t elementSize(const Accessor& accessor) {
    const size_t size = componentSize(accessor.component);
    const size_t columns = columnCount(accessor.type);
    return columns == 1 ? size * componentCount(accessor.type) : columns * ((columns * size + 3) / 4 * 4);
}

size_t extentInView(const Accessor& accessor, size_t viewStride) {
    const size_t size = elementSize(accessor);
    // A matrix's last column needs no padding after it.
    const size_t columns = columnCount(accessor.type);
    const size_t padding = (size - componentCount(accessor.type) * componentSize(accessor.component)) / columns;
    return accessor.count == 0 ? 0 : (accessor.count - 1) * (viewStride != 0 ? viewStride : size) + size - padding;
}

} // namespace scene
