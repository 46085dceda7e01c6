#pragma once

#include <atomic>
#include <map>
#include <mutex>

namespace scene {

/// A value that the first thread to ask for it makes. If that throws, the next one tries again.
template <class T>
class Once {
public:
    template <class Make>
    const T& get(const Make& make) {
        if (!ready_.load(std::memory_order_acquire)) {
            const std::scoped_lock lock(mutex_);
            if (!ready_.load(std::memory_order_relaxed)) {
                value_ = make();
                ready_.store(true, std::memory_order_release);
            }
        }
        return value_;
    }

private:
    std::atomic<bool> ready_ = false;
    std::mutex mutex_;
    T value_{};
};

/// One such value for each key. Values keep their addresses, and different keys are made at the same time.
template <class Key, class T>
class Memo {
public:
    template <class Make>
    const T& get(const Key& key, const Make& make) {
        std::unique_lock lock(mutex_);
        Once<T>& entry = entries_[key];
        lock.unlock();
        return entry.get(make);
    }

private:
    std::mutex mutex_;
    std::map<Key, Once<T>> entries_;
};

} // namespace scene
