#pragma once

#include <pugixml.hpp>

namespace scene::assimp {

/// Assimp trusts the counts of a COLLADA file, and reads on past the end of an array. This makes them agree with what
/// the arrays hold, after which Assimp refuses a face that asks for more. Returns whether it changed any.
/// Throws Error for a skin that asks for more, which Assimp does not check.
bool mendCounts(pugi::xml_node root);

} // namespace scene::assimp
