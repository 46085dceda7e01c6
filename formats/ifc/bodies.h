#pragma once

#include "formats/ifc/items.h"
#include "libscene/edit/build.h"

#include <map>

// From a product's representation to vertices.
namespace scene::ifc {

/// One use of the items of a representation that are not mapped.
struct Part {
    std::vector<Value> items;
    Mat4 productFromPart{1};
    /// For items without a style.
    Style style;
};

/// The parts of a product's body, with mapped items followed. Throws BadRecord.
std::vector<Part> partsOf(const Value& product, const Styles& styles);

/// The solid of each item of a part.
std::vector<Solid> solidsOf(const Part& part, const Modeller& modeller, Omissions& omissions);

/// In metres and Y-up, with `offset` taken off.
struct Body {
    std::map<Style, Vertices> batches;
    Vec3 offset{0};
};

Body bodyOf(const Solid& solid, const Units& units);

} // namespace scene::ifc
