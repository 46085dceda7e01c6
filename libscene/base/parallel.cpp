#include "libscene/base/parallel.h"

#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <exception>
#include <mutex>

namespace scene {

void parallelRanges(size_t count, size_t grain, const std::function<void(size_t, size_t)>& work) {
    if (count <= grain) {
        if (count > 0)
            work(0, count);
        return;
    }
    std::mutex mutex;
    std::exception_ptr failure;
    std::atomic<size_t> failedPiece = SIZE_MAX;
    const auto runPiece = [&](size_t piece) {
        if (piece > failedPiece)
            return;
        try {
            work(piece * grain, std::min(count, (piece + 1) * grain));
        } catch (...) {
            const std::scoped_lock lock(mutex);
            if (piece < failedPiece) {
                failedPiece = piece;
                failure = std::current_exception();
            }
        }
    };
    // Isolated, a waiting thread cannot pick up outer work that needs a lock which it holds.
    tbb::this_task_arena::isolate([&] { tbb::parallel_for(size_t{0}, (count + grain - 1) / grain, runPiece); });
    if (failure)
        std::rethrow_exception(failure);
}

size_t threadCount() {
    return tbb::this_task_arena::max_concurrency();
}

void withThreads(size_t threads, const std::function<void()>& work) {
    tbb::task_arena(static_cast<int>(std::clamp<size_t>(threads, 1, threadCount()))).execute(work);
}

} // namespace scene
