#pragma once

#include "formats/io/options.h"

// Industry Foundation Classes in STEP form: IFC2X3, IFC4 and IFC4X3.
namespace scene::ifc {

/// In metres and Y-up, with a node for each product. `notes` count the shapes that could not be made. Throws Error with
/// the cause.
Scene read(const Bytes& bytes, const Path& path, const ReadOptions& options, Notes& notes);

} // namespace scene::ifc
