#pragma once

#include "libscene/render/sequence.h"

#include <map>
#include <string>

namespace scene::render {

/// The framings that a reference picture keeps, by the input's number and the side. Only a sheet has several.
using Framings = std::map<std::string, Framing>;

std::string framingKey(size_t input, std::string_view side);

std::string toJson(const Framings& framings);

/// None for empty text. Throws Error if it is corrupt or of a later version.
Framings parseFramings(std::string_view text);

} // namespace scene::render
