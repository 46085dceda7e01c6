#pragma once

#include <cstddef>
#include <utility>
#include <vector>

namespace scene {

/// The vectors or strings that parallel tasks have filled, end to end. Each is freed as soon as it is copied.
template <class Container>
Container concatenated(std::vector<Container> pieces) {
    size_t size = 0;
    for (const Container& piece : pieces)
        size += piece.size();
    Container whole;
    whole.reserve(size);
    for (Container& piece : pieces) {
        const Container taken = std::move(piece);
        whole.insert(whole.end(), taken.begin(), taken.end());
    }
    return whole;
}

} // namespace scene
