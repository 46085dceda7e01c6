#pragma once

#include <atomic>
#include <cstddef>
#include <functional>
#include <optional>
#include <span>
#include <vector>

namespace scene::render {

/// Hands out jobs of unequal size to any thread, the costliest first, so that no core is left with a long one at the
/// end.
class Queue {
public:
    explicit Queue(std::span<const size_t> costs);

    /// The index of a job that nobody has taken, if one is left.
    std::optional<size_t> take();
    /// Calls `work` on all cores. Each call should take jobs until none is left.
    void serve(const std::function<void()>& work) const;

private:
    std::vector<size_t> order_;
    std::atomic<size_t> taken_ = 0;
};

} // namespace scene::render
