#include "libscene/core/gltf/schema.h"

#include "libscene/core/gltf/extensions.h"

#include <charconv>
#include <limits>

namespace scene::gltf {
namespace {

/// Where the objects of one kind are.
struct Home {
    const Member* table = nullptr;
    /// The top-level extension that holds the table, if one does.
    std::string_view extension;
};

const Home& homeOf(Kind kind) {
    static const PerKind<Home> homes = [] {
        PerKind<Home> found;
        const auto add = [&](std::initializer_list<Member> members, std::string_view extension) {
            for (const Member& member : members)
                if (member.form == Member::table)
                    found[member.target] = {&member, extension};
        };
        add(rootSchema.members, {});
        for (const Extension& extension : knownExtensions())
            if (const std::optional<Schema> schema = extension.schemaOn(rootSchema))
                add(schema->members, extension.name);
        return found;
    }();
    return homes[kind];
}

/// Not a number, and so equal to nothing, if the text is none.
float asFloat(std::string_view text) {
    float number = std::numeric_limits<float>::quiet_NaN();
    std::from_chars(text.data(), text.data() + text.size(), number);
    return number;
}

} // namespace

bool Member::isDefault(std::string_view canonicalJson) const {
    if (defaultValue.empty())
        return false;
    if (type == text)
        return canonicalJson.starts_with('"') && canonicalJson.substr(1, canonicalJson.size() - 2) == defaultValue;
    // Programs that work in floats write a default such as 1.3 as the nearest one.
    return canonicalJson == defaultValue || asFloat(canonicalJson) == asFloat(defaultValue);
}

const Schema* schemaOf(Kind kind) {
    return kind == Kind::root ? &rootSchema : homeOf(kind).table->schema;
}

std::vector<std::string_view> pathOf(Kind kind) {
    const auto& [table, extension] = homeOf(kind);
    if (extension.empty())
        return {table->name};
    return {"extensions", extension, table->name};
}

bool isAmong(std::string_view word, std::string_view words) {
    while (!words.empty()) {
        const std::string_view first = words.substr(0, words.find(' '));
        if (first == word)
            return true;
        words.remove_prefix(std::min(words.size(), first.size() + 1));
    }
    return false;
}

} // namespace scene::gltf
