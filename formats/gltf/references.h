#pragma once

#include "formats/gltf/kinds.h"
#include "formats/json/json.h"

// The one table of the places where glTF and its known extensions hold indices, and the one remap that uses it.
namespace scene::gltf {

struct Reference {
    Address target;
    /// The number, or the string of an animation pointer.
    const Json* value;

    /// An animation pointer follows its target, but does not keep it alive.
    bool isPointer() const { return value->isString(); }
};

struct ExtensionUse {
    std::string_view name;
    const Json* value;
    bool known;
};

/// What one object mentions outside its extras, in the order of its text.
struct Mentions {
    std::vector<Reference> references;
    std::vector<ExtensionUse> extensions;
};

/// Throws Error, starting with the place in `object`, if something that must be an index is not one.
Mentions findMentions(Kind kind, const Json& object);

/// The text of `object` with each index replaced by `newIndex(target)`.
std::string remap(const Json& object, const Mentions& mentions, const std::function<uint32_t(Address)>& newIndex);

/// Every whole number in an extension, those in JSON pointers too: what it might mean as an index.
std::vector<uint32_t> possibleIndices(const ExtensionUse& extension);
/// The same without the numbers whose meaning glTF's conventions tell: `references`, factors and sets of coordinates.
std::vector<uint32_t> unexplainedIndices(const ExtensionUse& extension, std::span<const Reference> references);

/// The object that a JSON pointer leads into, and the rest of the pointer: "/materials/2/alphaCutoff" gives material 2
/// and "/alphaCutoff".
std::optional<std::pair<Address, std::string_view>> splitPointer(std::string_view pointer);

} // namespace scene::gltf
