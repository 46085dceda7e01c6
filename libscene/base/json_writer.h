#pragma once

#include <concepts>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace scene {

/// Appends compact JSON to a string, with the commas. Numbers are the shortest that read back the same, in any locale;
/// one that is not finite is null. Bytes that are not UTF-8 become U+FFFD.
class JsonWriter {
public:
    explicit JsonWriter(std::string& out) : out_(out), start_(out.size()) {}

    JsonWriter& beginObject();
    JsonWriter& endObject();
    JsonWriter& beginArray();
    JsonWriter& endArray();
    JsonWriter& key(std::string_view name);

    JsonWriter& null() { return raw("null"); }
    /// `json` must be one whole value.
    JsonWriter& raw(std::string_view json);
    JsonWriter& value(std::string_view text);
    JsonWriter& value(double number);
    JsonWriter& value(std::span<const double> numbers);
    template <std::integral T>
    JsonWriter& value(T number) {
        if constexpr (std::same_as<T, bool>)
            return raw(number ? "true" : "false");
        else
            return integer(static_cast<int64_t>(number));
    }
    /// A GLM vector of doubles.
    template <class Vector>
        requires std::same_as<decltype(Vector::x), double>
    JsonWriter& value(const Vector& vector) {
        return value(std::span(&vector.x, Vector::length()));
    }

    template <class T>
    JsonWriter& member(std::string_view name, const T& content) {
        return key(name).value(content);
    }

private:
    JsonWriter& integer(int64_t number);
    void separate();

    std::string& out_;
    size_t start_;
};

} // namespace scene
