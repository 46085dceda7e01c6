#pragma once

#include "libscene/core/gltf/kinds.h"

#include <initializer_list>

// The terms in which glTF is described: its own objects in core_objects.cpp, and each extension in extensions.cpp.
// References, defaults, the places of arrays, placeholders and the validator's schema all come from those two.
namespace scene::gltf {

/// As a target: what the string there, a JSON pointer, leads to.
inline constexpr auto anyKind = static_cast<Kind>(UINT8_MAX);
/// As a target: a node, for the sake of its mesh.
inline constexpr auto meshNode = static_cast<Kind>(UINT8_MAX - 1);

struct Schema;

/// What one member of an object may hold.
struct Member {
    enum Type : uint8_t { boolean, integer, number, text, index, object };
    /// A table is the array of all the objects of the kind `target`.
    enum Form : uint8_t { single, list, dictionary, listOfDictionaries, table };

    /// In an extension that is not validated it may be a path, where `*` is any name or element and `*Shader` any name
    /// that ends so. A last `#` is an element whose position is the index. A step that starts with `?` binds weakly: it
    /// does not keep its target alive, and when the target goes, so does that part.
    std::string_view name;
    Type type = number;
    Form form = single;
    /// What an index points into. The root stands for nothing, or for something inside the same object.
    Kind target = Kind::root;
    /// Of a list. Zero for any but none.
    uint8_t length = 0;
    bool isRequired = false;
    bool excludesLeast = false;
    /// Whether its index counts wherever its extension turns up, even where that does not belong.
    bool countsAnywhere = false;
    /// Of an object, or of a table's objects if anything is known of them.
    const Schema* schema = nullptr;

    double least = -infinity;
    double most = infinity;
    /// The values that are known, with spaces between them. Empty for any.
    std::string_view words;
    /// As canonical JSON, but a string without its quotes. Empty for none.
    std::string_view defaultValue;
    /// A member that must stand beside this one.
    std::string_view companion;

    template <class T>
    constexpr Member with(T Member::* field, T value) const {
        Member changed = *this;
        changed.*field = value;
        return changed;
    }
    consteval Member required() const { return with(&Member::isRequired, true); }
    consteval Member beside(std::string_view other) const { return with(&Member::companion, other); }
    consteval Member from(double value) const { return with(&Member::least, value); }
    consteval Member above(double value) const { return from(value).with(&Member::excludesLeast, true); }
    consteval Member to(double value) const { return with(&Member::most, value); }
    consteval Member among(std::string_view known) const { return with(&Member::words, known); }
    consteval Member as(Form wanted) const { return with(&Member::form, wanted); }
    consteval Member times(uint8_t count) const { return as(list).with(&Member::length, count); }
    consteval Member byDefault(std::string_view value) const { return with(&Member::defaultValue, value); }
    consteval Member anywhere() const { return with(&Member::countsAnywhere, true); }

    bool isDefault(std::string_view canonicalJson) const;
};

/// A type of object. Each may also hold extras and extensions.
struct Schema {
    /// What extensions call it. Empty if none can extend it.
    std::string_view name;
    std::initializer_list<Member> members;
    /// The smallest valid object, which holds the place of a removed one while indices are pinned. The writer makes
    /// those that need other objects or bytes.
    std::string_view placeholder = "{}";

    /// Null if there is no such member.
    const Member* find(std::string_view key) const {
        const Member* found = std::ranges::find(members, key, &Member::name);
        return found == members.end() ? nullptr : found;
    }
};

/// A file's top-level object, from which all others of glTF's own are reached.
extern const Schema rootSchema;
extern const Schema textureInfo;
extern const Schema normalTextureInfo;
extern const Schema occlusionTextureInfo;

/// Null for a kind whose objects nothing is known of.
const Schema* schemaOf(Kind kind);

/// Whether `word` is one of the `words` between spaces.
bool isAmong(std::string_view word, std::string_view words);

} // namespace scene::gltf
