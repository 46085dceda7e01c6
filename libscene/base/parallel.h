#pragma once

#include <cstddef>
#include <functional>

namespace scene {

/// Calls `work(begin, end)` on all cores for the pieces [0, grain), [grain, 2 grain)... of [0, count). The pieces do
/// not depend on the number of threads, and a single piece starts none. If pieces throw, the earliest one's exception
/// is rethrown. Calls may nest, also under a lock.
void parallelRanges(size_t count, size_t grain, const std::function<void(size_t, size_t)>& work);

/// Calls `work(index)` for each index below `count`, `grain` of them to a task.
template <class Work>
void parallelFor(size_t count, size_t grain, const Work& work) {
    parallelRanges(count, grain, [&](size_t begin, size_t end) {
        for (size_t index = begin; index < end; ++index)
            work(index);
    });
}

/// Runs two jobs, at the same time if they are `large` enough to pay for a thread.
inline void sideBySide(bool large, const std::function<void()>& first, const std::function<void()>& second) {
    parallelFor(2, large ? 1 : 2, [&](size_t job) { (job == 0 ? first : second)(); });
}

/// The most threads that parallel calls may use here.
size_t threadCount();

/// Runs `work` with at most `threads` threads for all the parallel calls in it.
void withThreads(size_t threads, const std::function<void()>& work);

} // namespace scene
