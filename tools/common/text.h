#pragma once

#include "formats/table/csv.h"
#include "libscene/base/text.h"

#include <span>
#include <string>
#include <string_view>
#include <vector>

// Text for people, in which a scene's names stay text.
namespace scene::cli {

/// With control characters written as escapes.
std::string printable(std::string_view text);

/// Aligned columns under the first row, escaped with `printable`. Columns of numbers align to the right.
std::string alignedTable(const std::vector<std::vector<std::string>>& rows);

} // namespace scene::cli
