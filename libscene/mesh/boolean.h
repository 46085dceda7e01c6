#pragma once

#include "libscene/mesh/solid.h"

#include <array>

// Boolean operations on solids that face outwards. Each face is cut where the other solid meets it, and each piece
// stays or goes by what lies just in front of it and just behind it. So faces may coincide, and a flaw in a solid stays
// local. Surfaces closer than `tolerance` count as one.
namespace scene::csg {

Solid difference(const Solid& solid, std::span<const Solid> cutters, double tolerance);
Solid intersection(const Solid& a, const Solid& b, double tolerance);
Solid unionOf(const Solid& a, const Solid& b, double tolerance);

using Segment = std::array<Vec3, 2>;

/// Convex pieces of a convex polygon that none of the segments, which lie in its plane, runs through.
std::vector<Loop> piecesOf(const Loop& polygon, const std::vector<Segment>& segments, double tolerance);

/// A point well inside a convex polygon.
Vec3 middleOf(const Loop& polygon);

} // namespace scene::csg
