#pragma once

#include "libscene/base/error.h"

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace scene {

/// Text that is not JSON.
class JsonError : public Error {
public:
    JsonError(const char* place, std::string_view cause) : Error("not valid JSON: {}", cause), where(place) {}
    /// In the text that was parsed. Null if it is not known.
    const char* where;
};

enum class JsonType : uint8_t { missing, null, boolean, number, string, array, object };

/// A parsed value that knows its own source text. Looking up what is not there gives a missing value, which tests as
/// false, is empty, and can be looked into in turn. Values live as long as their parser's current document.
class Json {
public:
    struct Iterator {
        const Json* value;
        const Json& operator*() const { return *value; }
        void operator++() { value += value->span_; }
        bool operator==(const Iterator&) const = default;
    };

    // A value's descendants follow it in memory, so it is only ever passed by reference.
    Json() = default;
    Json(const Json&) = delete;
    Json(Json&&) = default;
    Json& operator=(const Json&) = delete;
    Json& operator=(Json&&) = default;
    ~Json() = default;

    JsonType type() const { return type_; }
    explicit operator bool() const { return type_ != JsonType::missing; }
    bool isObject() const { return type_ == JsonType::object; }
    bool isArray() const { return type_ == JsonType::array; }
    bool isNumber() const { return type_ == JsonType::number; }
    bool isString() const { return type_ == JsonType::string; }

    /// A view into the text that was parsed, so its address gives the value's place there.
    std::string_view text() const { return text_; }
    /// The name of this value, if it is an object's member.
    std::string_view key() const { return key_; }
    /// Zero, empty or false for a value of another type.
    double number() const { return isNumber() ? number_ : 0; }
    std::string_view string() const { return string_; }
    bool boolean() const { return text_ == "true"; }

    /// The members of an object, or the elements of an array.
    Iterator begin() const { return {this + 1}; }
    Iterator end() const { return {this + span_}; }
    size_t size() const { return size_; }
    /// Takes time in proportion to `size`. Of two members with one name, the last counts.
    const Json& operator[](std::string_view name) const;

private:
    friend class JsonParser;
    std::string_view text_;
    std::string_view key_;
    std::string_view string_;
    double number_ = 0;
    uint32_t span_ = 1;
    uint32_t size_ = 0;
    JsonType type_ = JsonType::missing;
};

/// Reuse one parser for many documents. It is for one thread at a time.
class JsonParser {
public:
    JsonParser();
    JsonParser(const JsonParser&) = delete;
    JsonParser& operator=(const JsonParser&) = delete;
    ~JsonParser();

    /// Valid until the next call, while `text` lives. Empty text gives a missing value. Throws JsonError.
    const Json& parse(std::string_view text);
    /// The same for values with commas between them, which come back as the elements of an array without text.
    const Json& parseList(std::string_view text);

private:
    class State;
    std::unique_ptr<State> state_;
};

/// The JSON pointer from `root` to a value inside it: "/primitives/0/mode".
std::string pointerTo(const Json& root, const Json& value);

/// An object's member, found without parsing it.
struct JsonOutline {
    std::string key;
    std::string_view text;
    /// The text of each element, if the member is an array.
    std::vector<std::string_view> elements;
};

/// Cuts a large object into pieces that can be parsed apart, on several threads. It checks only the punctuation between
/// them. The 64 bytes after `text` must be readable, as they are after a file from `readFile`. Throws JsonError.
std::vector<JsonOutline> outlineJson(std::string_view text);

} // namespace scene
