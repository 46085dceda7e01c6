#include "libscene/render/queue.h"

#include "libscene/base/parallel.h"

#include <algorithm>
#include <numeric>

namespace scene::render {

Queue::Queue(std::span<const size_t> costs) : order_(costs.size()) {
    std::iota(order_.begin(), order_.end(), 0);
    std::sort(order_.begin(), order_.end(),
              [&](size_t a, size_t b) { return std::pair(costs[b], a) < std::pair(costs[a], b); });
}

std::optional<size_t> Queue::take() {
    const size_t next = taken_++;
    return next < order_.size() ? std::optional(order_[next]) : std::nullopt;
}

void Queue::serve(const std::function<void()>& work) const {
    parallelFor(order_.size(), 1, [&](size_t) {
        if (taken_ < order_.size())
            work();
    });
}

} // namespace scene::render
