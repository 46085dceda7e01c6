#pragma once

#include "libscene/core/gltf/schema.h"

// The words that core_objects.cpp and extensions.cpp are written in. They are consteval, as are those of Member,
// because GCC 12 takes only immediate calls in the initializer list of a constant.
namespace scene::gltf::members {

using enum Kind;
using enum Member::Form;

consteval Member flag(std::string_view key) {
    return {key, Member::boolean};
}
consteval Member integer(std::string_view key) {
    return Member{key, Member::integer}.from(0);
}
consteval Member number(std::string_view key) {
    return {key, Member::number};
}
consteval Member nonNegative(std::string_view key) {
    return number(key).from(0);
}
consteval Member fraction(std::string_view key) {
    return nonNegative(key).to(1);
}
consteval Member text(std::string_view key) {
    return {key, Member::text};
}
consteval Member index(std::string_view key, Kind target = root) {
    return {.name = key, .type = Member::index, .target = target};
}
consteval Member jsonPointer(std::string_view key) {
    return {.name = key, .type = Member::text, .target = anyKind};
}
consteval Member object(std::string_view key, const Schema& schema) {
    return {.name = key, .type = Member::object, .schema = &schema};
}
consteval Member textureUse(std::string_view key) {
    return object(key, textureInfo);
}
consteval Member tableOf(Kind kind, std::string_view key, const Schema* schema = nullptr) {
    return {.name = key, .type = Member::object, .form = table, .target = kind, .schema = schema};
}

inline constexpr Member name = text("name");
inline constexpr Member bufferView = index("bufferView", view);
inline constexpr Member byteOffset = integer("byteOffset").byDefault("0");
inline constexpr Member byteLength = integer("byteLength").from(1).required();
inline constexpr Member count = integer("count").from(1).required();
inline constexpr Member attributes = index("attributes", accessor).as(dictionary).required();

} // namespace scene::gltf::members
