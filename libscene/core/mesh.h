#pragma once

#include "libscene/core/id.h"
#include "libscene/core/pin.h"

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace scene {

struct Attribute {
    /// As glTF names it: POSITION, TEXCOORD_0.
    std::string semantic;
    AccessorId accessor;
    bool operator==(const Attribute&) const = default;
};
using Attributes = std::vector<Attribute>;

/// None if there is no such attribute.
AccessorId findAttribute(const Attributes& attributes, std::string_view semantic);
/// Replaces or adds an attribute, or drops it if `accessor` is none.
void setAttribute(Attributes& attributes, std::string_view semantic, AccessorId accessor);

enum class PrimitiveMode : uint8_t { points, lines, lineLoop, lineStrip, triangles, triangleStrip, triangleFan };

/// The material that a primitive takes under some variants.
struct VariantMapping {
    std::string_view source;
    MaterialId material;
    std::vector<VariantId> variants;
};

/// The compressed form of a primitive's indices and attributes.
struct DracoStream {
    struct Slot {
        std::string semantic;
        uint32_t id = 0;
    };
    ViewId view;
    std::vector<Slot> attributes;
};

struct Primitive {
    std::string_view source;
    Attributes attributes;
    AccessorId indices;
    PrimitiveMode mode = PrimitiveMode::triangles;
    /// What it is drawn with, whether its own or inherited.
    MaterialId material;
    /// Whether `material` was handed down by a node, and so follows the hierarchy.
    bool inherits = false;
    std::vector<Attributes> targets;
    std::vector<VariantMapping> variants;
    std::optional<DracoStream> draco;
    /// Whether the source holds extras or extensions that are not described here.
    bool foreign = false;
};

struct Mesh {
    std::string name;
    std::string_view source;
    std::vector<Primitive> primitives;
    std::vector<double> weights;
    /// Whether the source holds extras or extensions.
    bool foreign = false;
    Pin pin;
};

struct Variant {
    std::string name;
    std::string_view source;
};

} // namespace scene
