#pragma once

#include <string>
#include <string_view>

namespace scene::assimp {

/// A binary FBX 7.5 file from Assimp's exporter, as it should be. Version 5.2.5 leaves out the empty record that closes
/// each list, so that nothing can read its files. Every version writes the time of day, where the same scene must give
/// the same bytes.
std::string mendFbx(std::string_view file);

} // namespace scene::assimp
