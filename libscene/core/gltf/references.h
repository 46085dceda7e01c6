#pragma once

#include "libscene/core/gltf/extensions.h"

// Finding the indices that glTF and its known extensions hold, and the one remap that changes them.
namespace scene::gltf {

struct Reference {
    Address target;
    /// The number, or the string of an animation pointer.
    const Json* value;
    /// The extension that holds it. Null for glTF's own.
    const Extension* extension = nullptr;
    /// Whether it lies in a `Binding`, and so does not keep its target alive.
    bool weak = false;

    /// An animation pointer follows its target, but does not keep it alive.
    bool isPointer() const { return value->isString(); }
};

/// A part of an extension that is about one object, and goes when that does.
struct Binding {
    Address target;
    const Json* part;
    /// Whether the target is a node that must also still have a mesh.
    bool needsMesh = false;
    /// Whether the part's position in its array is the index.
    bool positional = false;
};

struct ExtensionUse {
    std::string_view name;
    const Json* value;
    /// Whether all its indices are among the references.
    bool known;
    const Extension* description;

    bool contains(const Json* inner) const { return value <= inner && inner < value->end().value; }
    Dependency dependencies() const {
        return !description->dependsIf || description->dependsIf(*value) ? description->dependencies : Dependency::none;
    }
};

/// What one object mentions outside its extras, in the order of its text.
struct Mentions {
    std::vector<Reference> references;
    std::vector<ExtensionUse> extensions;
    std::vector<Binding> bindings;
};

/// Throws Error, starting with the place in `object`, if something that must be an index is not one.
Mentions findMentions(Kind kind, const Json& object);

/// The text of `object` with each index replaced by `newIndex(target)`.
std::string remap(const Json& object, const Mentions& mentions, const std::function<uint32_t(Address)>& newIndex);

/// The text of a file's top-level object without the bindings that `goes` picks. With `keepPositions`, a positional one
/// leaves an empty object.
std::string withoutBindings(const Json& header, const std::function<bool(const Binding&)>& goes, bool keepPositions);

/// Every whole number in an extension, those in JSON pointers too: what it might mean as an index.
std::vector<uint32_t> possibleIndices(const ExtensionUse& extension);
/// The same without the numbers whose meaning glTF's conventions tell: `references`, factors and sets of coordinates.
std::vector<uint32_t> unexplainedIndices(const ExtensionUse& extension, std::span<const Reference> references);

/// The object that a JSON pointer leads into, and the rest of the pointer: "/materials/2/alphaCutoff" gives material 2
/// and "/alphaCutoff".
std::optional<std::pair<Address, std::string_view>> splitPointer(std::string_view pointer);

} // namespace scene::gltf
