#include "libscene/base/json_edit.h"

#include "libscene/base/json_writer.h"

#include <algorithm>
#include <cmath>
#include <unordered_map>

namespace scene {
namespace {

/// An object's members by name, so that comparing two large objects stays linear.
class Members {
public:
    explicit Members(const Json& object) : object_(object) {
        if (object.isObject() && object.size() > 16)
            for (const Json& member : object)
                index_[member.key()] = &member;
    }

    const Json& operator[](std::string_view key) const {
        static const Json missing;
        if (index_.empty())
            return object_[key];
        const auto found = index_.find(key);
        return found == index_.end() ? missing : *found->second;
    }

private:
    const Json& object_;
    std::unordered_map<std::string_view, const Json*> index_;
};

/// Empty for an object that loses its last member.
std::string objectWith(const Json& object, std::span<const std::string_view> path, std::string_view value) {
    if (path.empty())
        return std::string(value);
    const Json& old = object[path.front()];
    if (!old && value.empty())
        return std::string(object.text());
    if (object && !object.isObject())
        throw Error("cannot store '{}' in '{}', which is not a JSON object", path.front(), object.key());
    const std::string member = objectWith(old, path.subspan(1), value);
    std::string text;
    JsonWriter json(text);
    json.beginObject();
    for (const Json& other : object)
        if (other.key() != path.front())
            json.key(other.key()).raw(other.text());
        else if (&other == &old && !member.empty())
            json.key(other.key()).raw(member);
    if (!old)
        json.key(path.front()).raw(member);
    json.endObject();
    return text == "{}" ? "" : text;
}

/// Empty for a value that goes.
std::string changed(const Json& source, const Json& before, const Json& after,
                    std::span<const std::string_view> containers) {
    if (before.text() == after.text())
        return std::string(source.text());
    const bool emptying = !after && std::find(containers.begin(), containers.end(), source.key()) != containers.end();
    if (!source.isObject() || !(after.isObject() || emptying))
        return std::string(after.text());

    const Members inSource(source);
    const Members inBefore(before);
    const Members inAfter(after);
    std::string text;
    JsonWriter json(text);
    const auto write = [&](std::string_view key) {
        if (const std::string value = changed(inSource[key], inBefore[key], inAfter[key], containers); !value.empty())
            json.key(key).raw(value);
    };
    json.beginObject();
    for (const Json& member : source)
        if (&member == &inSource[member.key()])
            write(member.key());
    for (const Json& member : after)
        if (!inSource[member.key()])
            write(member.key());
    json.endObject();
    return emptying && text == "{}" ? "" : text;
}

void writeCanonical(JsonWriter& json, const Json& value) {
    if (value.isObject()) {
        std::vector<const Json*> members;
        for (const Json& member : value)
            members.push_back(&member);
        std::stable_sort(members.begin(), members.end(),
                         [](auto one, auto other) { return one->key() < other->key(); });
        json.beginObject();
        for (const Json* member : members)
            writeCanonical(json.key(member->key()), *member);
        json.endObject();
    } else if (value.isArray()) {
        json.beginArray();
        for (const Json& element : value)
            writeCanonical(json, element);
        json.endArray();
    } else if (value.isString()) {
        json.value(value.string());
    } else if (value.isNumber() && std::abs(value.number()) < 1e15) {
        // Larger numbers, such as 64-bit ids, may differ in digits that a double does not hold.
        json.value(value.number());
    } else {
        json.raw(value.text());
    }
}

} // namespace

std::string withMember(std::string_view object, std::span<const std::string_view> path, std::string_view value) {
    JsonParser parser;
    const std::string text = objectWith(parser.parse(object), path, value);
    return text.empty() ? "{}" : text;
}

std::string withMember(std::string_view object, std::string_view key, std::string_view value) {
    return withMember(object, std::span(&key, 1), value);
}

std::string applyChanges(std::string_view source, std::string_view before, std::string_view after,
                         std::span<const std::string_view> containers) {
    if (before == after)
        return std::string(source);
    const std::string all = fmt::format("{},{},{}", source, before, after);
    JsonParser parser;
    Json::Iterator next = parser.parseList(all).begin();
    const Json& sourceValue = *next;
    ++next;
    const Json& beforeValue = *next;
    ++next;
    return changed(sourceValue, beforeValue, *next, containers);
}

std::string canonicalJson(const Json& value) {
    std::string text;
    JsonWriter json(text);
    writeCanonical(json, value);
    return text;
}

} // namespace scene
