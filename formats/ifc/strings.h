#pragma once

#include <string>
#include <string_view>

namespace scene::ifc {

/// UTF-8 from what stands between a STEP string's quotes. Bytes over 127, which some programs write unescaped, are
/// UTF-8 if they can be, and else Latin-1.
std::string decodedString(std::string_view text);

/// "IfcWallStandardCase" for a product's "IFCWALLSTANDARDCASE". One with unknown words stays as it is.
std::string className(std::string_view type);

} // namespace scene::ifc
