#pragma once

#include "formats/ifc/placement.h"
#include "formats/ifc/styles.h"

namespace scene::ifc {

/// Makes the shapes of representation items. Safe to use from several threads.
struct Modeller {
    Units units;
    const Styles& styles;

    /// In the item's own coordinates. Faces that the item gives no colour have no style. Throws BadRecord.
    Solid solidOf(const Value& item) const;
    /// How close two surfaces must be to count as one: more than the rounding in real files.
    double tolerance() const { return 2e-5 / units.metres; }
};

/// Gives `style` to the faces that have none.
void inheritStyle(Solid& solid, const Style& style);

} // namespace scene::ifc
