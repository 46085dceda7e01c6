#include "formats/io/values.h"

#include "tools/common/tool.h"

namespace scene::cli {

double parseNumber(std::string_view text) {
    return scene::parseNumber(text);
}

uint32_t parseCount(std::string_view text) {
    return scene::parseCount(text);
}

std::vector<double> parseNumbers(std::string_view text) {
    return scene::parseNumbers(text);
}

Vec2 parseVec2(std::string_view text) {
    return scene::parseVec2(text);
}

Vec3 parseVec3(std::string_view text) {
    return scene::parseVec3(text);
}

Vec4 parseColor(std::string_view text) {
    return scene::parseColor(text);
}

} // namespace scene::cli
