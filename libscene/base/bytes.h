#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <span>
#include <string_view>
#include <utility>

namespace scene {

/// Immutable elements, and a share in whatever owns them: a mapped file, a vector, another array. Cheap to copy.
template <class T>
class Array {
public:
    Array() = default;
    Array(std::span<const T> items, std::shared_ptr<const void> owner) : items_(items), owner_(std::move(owner)) {}

    /// Takes over a vector or string of any plain type, and views its memory as T.
    template <class Container>
    static Array owning(Container container) {
        auto owner = std::make_shared<const Container>(std::move(container));
        const size_t count = owner->size() * sizeof(*owner->data()) / sizeof(T);
        return {{reinterpret_cast<const T*>(owner->data()), count}, owner};
    }

    const T* data() const { return items_.data(); }
    size_t size() const { return items_.size(); }
    bool empty() const { return items_.empty(); }
    const T* begin() const { return data(); }
    const T* end() const { return data() + size(); }
    const T& operator[](size_t index) const { return items_[index]; }
    Array slice(size_t first, size_t count) const { return {items_.subspan(first, count), owner_}; }

    /// The same memory as another type. It must be aligned for U.
    template <class U>
    Array<U> as() const {
        return {{reinterpret_cast<const U*>(data()), items_.size_bytes() / sizeof(U)}, owner_};
    }

private:
    std::span<const T> items_;
    std::shared_ptr<const void> owner_;
};

using Bytes = Array<std::byte>;

inline std::string_view asText(std::span<const std::byte> bytes) {
    return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

inline std::span<const std::byte> asBytes(std::string_view text) {
    return std::as_bytes(std::span(text));
}

/// Bytes that are read or decoded when first asked for, once, from any thread. Copies share the result.
class LazyBytes {
public:
    LazyBytes() = default;
    LazyBytes(Bytes ready); // NOLINT(google-explicit-constructor)
    explicit LazyBytes(std::function<Bytes()> produce);

    explicit operator bool() const { return state_ != nullptr; }
    /// Empty if there is no producer. Throws what the producer throws: a missing file, corrupt compression.
    const Bytes& get() const;

private:
    struct State;
    std::shared_ptr<State> state_;
};

} // namespace scene
