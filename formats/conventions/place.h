#pragma once

#include "libscene/core/nodes.h"

namespace scene {

namespace limits {
/// The nodes that a file may grow to when each use of a shared part becomes nodes of its own.
inline constexpr size_t copiedNodes = 10'000'000;
} // namespace limits

/// A new last child of `parent`, or a root if that is none. Shear goes into a helper node between the two. Throws
/// Error, naming the node, if `local` is not finite.
NodeId addPlaced(Nodes& nodes, NodeId parent, std::string name, const Mat4& local);
/// The same for a node that is there already.
void linkPlaced(Nodes& nodes, NodeId node, NodeId parent, const Mat4& local);

} // namespace scene
