#pragma once

#include "libscene/base/json.h"
#include "libscene/base/json_writer.h"
#include "libscene/core/scene.h"

#include <algorithm>
#include <cmath>
#include <unordered_map>

// Each row's fields are bound to JSON members once, in object_fields.h, as calls on an `io`. A FieldReader takes them
// to fill a row from JSON, and a FieldWriter to write the fields that differ from a default row's.
namespace scene::gltf {

/// What some fields need to know of the rest of the file.
struct Context {
    Context() = default;
    explicit Context(const Scene& whole);

    const Scene* scene = nullptr;
    /// Nodes store an inherited material by name, since other tools renumber.
    std::unordered_map<std::string_view, MaterialId> materialsByName;
};

using Words = std::initializer_list<std::string_view>;

/// The version of `extras.libscene` that we write.
inline constexpr int storedVersion = 1;

/// The whole text of one row.
template <class Row>
std::string rowText(const Row& row, const Context& context);

/// Turns JSON values into plain ones. It throws Error, starting with the place in the object.
class ValueReader {
public:
    explicit ValueReader(const Json& object) : object_(object) {}

    [[noreturn]] void fail(const Json& value, std::string_view cause) const;
    const Json& object(const Json& value) const;
    const Json& array(const Json& value) const;
    void numbers(const Json& value, std::span<double> out) const;
    uint64_t whole(const Json& value, uint64_t limit) const;

    void read(const Json& value, bool& out) const;
    void read(const Json& value, double& out) const;
    void read(const Json& value, std::string& out) const;
    void read(const Json& value, Resource& out) const;
    void read(const Json& value, Attributes& out) const;
    void read(const Json& value, std::vector<DracoStream::Slot>& out) const;
    void read(const Json& value, CoverageRange& out) const;
    /// Sizes stay below 2^40, so that no product of a count and a stride overflows.
    void read(const Json& value, size_t& out) const { out = whole(value, size_t{1} << 40U); }
    void read(const Json& value, uint32_t& out) const { out = static_cast<uint32_t>(whole(value, UINT32_MAX)); }

    template <class Tag>
    void read(const Json& value, Id<Tag>& out) const {
        out = Id<Tag>(whole(value, Id<Tag>::none - 1));
    }
    template <class Enum>
        requires std::is_enum_v<Enum>
    void read(const Json& value, Enum& out) const {
        out = static_cast<Enum>(whole(value, std::numeric_limits<std::underlying_type_t<Enum>>::max()));
    }
    template <glm::length_t length>
    void read(const Json& value, glm::vec<length, double>& out) const {
        numbers(value, {&out.x, length});
    }
    template <class T>
    void read(const Json& value, std::optional<T>& out) const {
        read(value, out.emplace());
    }
    template <class T>
    void read(const Json& value, std::vector<T>& out) const {
        out.reserve(array(value).size());
        for (const Json& element : value)
            read(element, out.emplace_back());
    }

private:
    const Json& object_;
};

/// Exporters write null for "none".
inline bool stated(const Json& value) {
    return value && value.type() != JsonType::null;
}

/// Whether an object holds extras or extensions other than `known`.
bool holdsOthers(const Json& members, Words known);

template <class RowType>
class FieldReader {
public:
    using Row = RowType;
    static constexpr bool reading = true;

    FieldReader(const Json& json, Row& target, const ValueReader& reader, const Context& file)
        : row(target), context(file), values(reader), at_(&reader.object(json)) {
        if constexpr (requires { row.source; })
            row.source = json.text();
    }

    Row& row;
    const Context& context;
    const ValueReader& values;

    const Json& json() const { return *at_; }
    /// Whether the file has `key` here. A writer answers with the second argument.
    bool has(std::string_view key, bool /*whenWriting*/) const { return stated(json()[key]); }

    template <class T>
    void field(std::string_view key, T Row::* member) {
        if (const Json& value = json()[key]; stated(value))
            values.read(value, row.*member);
    }
    /// Written even at its default, and needed for the file to make sense.
    template <class T>
    void required(std::string_view key, T Row::* member) {
        if (!stated(json()[key]))
            values.fail(json(), fmt::format("'{}' is missing", key));
        field(key, member);
    }
    /// Written even at its default, but not missed.
    template <class T>
    void always(std::string_view key, T Row::* member) {
        field(key, member);
    }
    /// An enum whose values are spelt `words`. Any other word leaves the default, and false is returned.
    template <class Enum>
    bool word(std::string_view key, Enum Row::* member, Words words, bool /*always*/ = false) {
        const auto found = std::find(words.begin(), words.end(), json()[key].string());
        if (found != words.end())
            row.*member = static_cast<Enum>(found - words.begin());
        return found != words.end();
    }
    /// Fields of this same row in a nested object, which is written if any of them is, or if `always`.
    template <class Bind>
    void group(std::string_view key, const Bind& bindGroup, bool /*always*/ = false) {
        const Json* outer = at_;
        if (const Json& inner = json()[key]; stated(inner)) {
            at_ = &values.object(inner);
            bindGroup();
            at_ = outer;
        }
    }
    /// Fields in our own part of the current `extras` group.
    template <class Bind>
    void stored(const Bind& bindGroup, int version = storedVersion) {
        if (json()["libscene"]["version"].number() > version)
            values.fail(json()["libscene"], "was written by a newer release of these tools; upgrade to read it");
        if (json()["libscene"]["version"].isNumber())
            group("libscene", bindGroup);
    }
    /// Extras may be any value, and hold fields only if they are an object.
    template <class Bind>
    void extras(const Bind& bindGroup) {
        if (json()["extras"].isObject())
            group("extras", bindGroup);
    }
    /// A nested object with a row of its own.
    template <class T, class... Args>
    void object(std::string_view key, T Row::* member, Args... args) {
        if (const Json& value = json()[key]; stated(value))
            nested(value, made(row.*member), args...);
    }
    template <class T>
    void list(std::string_view key, std::vector<T> Row::* member) {
        if (const Json& value = json()[key]; stated(value))
            for (const Json& element : values.array(value))
                nested(element, (row.*member).emplace_back());
    }

private:
    template <class T>
    static T& made(T& value) {
        return value;
    }
    template <class T>
    static T& made(std::optional<T>& value) {
        return value.emplace();
    }
    template <class T, class... Args>
    void nested(const Json& value, T& target, Args... args) {
        FieldReader<T> io(value, target, values, context);
        bindFields(io, args...);
    }

    const Json* at_;
};

void writeValue(JsonWriter& json, const Resource& resource);
void writeValue(JsonWriter& json, const Attributes& attributes);
void writeValue(JsonWriter& json, const std::vector<DracoStream::Slot>& slots);
void writeValue(JsonWriter& json, const CoverageRange& range);

template <class T>
void writeValue(JsonWriter& json, const T& value) {
    if constexpr (std::is_enum_v<T>) {
        json.value(static_cast<unsigned>(value));
    } else if constexpr (requires { json.value(value); }) {
        json.value(value);
    } else if constexpr (requires { value.index; }) {
        json.value(value.index);
    } else if constexpr (requires { *value; }) {
        writeValue(json, *value);
    } else {
        json.beginArray();
        for (const auto& element : value)
            writeValue(json, element);
        json.endArray();
    }
}

template <class RowType>
class FieldWriter {
public:
    using Row = RowType;
    static constexpr bool reading = false;

    /// Adds members to the object that is open at the end of `text`.
    FieldWriter(std::string& text, JsonWriter& writer, const Row& source, const Context& file)
        : row(source), context(file), json(writer), text_(text) {}

    const Row& row;
    const Context& context;
    JsonWriter& json;

    bool has(std::string_view /*key*/, bool whenWriting) const { return whenWriting; }

    template <class T>
    void field(std::string_view key, T Row::* member) {
        if (!isDefault(member))
            always(key, member);
    }
    template <class T>
    void required(std::string_view key, T Row::* member) {
        always(key, member);
    }
    template <class T>
    void always(std::string_view key, T Row::* member) {
        writeValue(json.key(key), row.*member);
    }
    template <class Enum>
    bool word(std::string_view key, Enum Row::* member, Words words, bool always = false) {
        if (always || !isDefault(member))
            json.member(key, words.begin()[static_cast<size_t>(row.*member)]);
        return true;
    }
    template <class Bind>
    void group(std::string_view key, const Bind& bindGroup, bool always = false) {
        const size_t start = text_.size();
        json.key(key).beginObject();
        bindGroup();
        if (text_.back() == '{' && !always)
            text_.resize(start);
        else
            json.endObject();
    }
    template <class Bind>
    void stored(const Bind& bindGroup, int version = storedVersion) {
        group("libscene", [&] {
            bindGroup();
            if (text_.back() != '{')
                json.member("version", version);
        });
    }
    template <class Bind>
    void extras(const Bind& bindGroup) {
        group("extras", bindGroup);
    }
    template <class T, class... Args>
    void object(std::string_view key, T Row::* member, Args... args) {
        if (row.*member)
            group(key, [&] { nested(present(row.*member), args...); }, true);
    }
    template <class T>
    void list(std::string_view key, std::vector<T> Row::* member) {
        if ((row.*member).empty())
            return;
        json.key(key).beginArray();
        for (const T& element : row.*member)
            json.raw(rowText(element, context));
        json.endArray();
    }

private:
    template <class T>
    static const T& present(const T& value) {
        return value;
    }
    template <class T>
    static const T& present(const std::optional<T>& value) {
        return *value;
    }
    template <class T>
    bool isDefault(T Row::* member) const {
        static const Row defaults{};
        if constexpr (std::is_same_v<T, Resource>)
            return (row.*member).uri.empty();
        else
            return row.*member == defaults.*member;
    }
    template <class T, class... Args>
    void nested(const T& value, Args... args) {
        FieldWriter<T> io(text_, json, value, context);
        bindFields(io, args...);
    }

    std::string& text_;
};

/// A reader or a writer of `Row`.
template <class Io, class Row>
concept FieldsOf = std::same_as<typename Io::Row, Row>;

/// `source` with the changes between two texts that a FieldWriter made.
std::string editedSource(std::string_view source, std::string_view before, std::string_view after);

} // namespace scene::gltf
