#pragma once

#include "formats/ifc/omissions.h"
#include "formats/ifc/solid.h"
#include "libscene/core/material.h"

namespace scene::ifc {

/// What gives each record its colour.
class Styles {
public:
    Styles(const StepFile& file, Omissions& omissions);

    /// The surface style of a representation item itself, or of a product's material or its type's. It may be none.
    Style of(const Value& record) const;
    /// The IfcIndexedColourMap of a face set, if it has one.
    Value colourMapOf(const Value& faceSet) const { return colourMaps_[faceSet]; }

    Material materialOf(const Style& style, Omissions& omissions) const;

private:
    Value surfaceStyleIn(const Value& value) const;

    const StepFile& file_;
    /// To styled items, materials and their representations.
    Relation looks_;
    Relation types_, colourMaps_;
};

} // namespace scene::ifc
