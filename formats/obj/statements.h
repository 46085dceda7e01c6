#pragma once

#include "formats/io/lines.h"

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

// The syntax of an OBJ file.
namespace scene::obj {

/// Each counts from 1, and is 0 where the file states none. Only the position is sure to exist.
struct Corner {
    int32_t position = 0;
    int32_t texCoord = 0;
    int32_t normal = 0;

    bool operator==(const Corner&) const = default;
};

/// Points, line segments and polygons, which have one, two or more corners.
struct Elements {
    std::vector<Corner> corners;
    std::vector<uint32_t> sizes;
};

struct Statement {
    enum class Kind : uint8_t { elements, object, group, material, libraries, freeForm };
    Kind kind = Kind::elements;
    std::string name;
    /// Many that follow one another, and at least one.
    Elements elements;
};

/// What the corners refer to.
struct Lists {
    std::vector<Vec3> positions;
    /// Empty, or an sRGB colour from 0 to 1 for each position.
    std::vector<Vec3f> colors;
    std::vector<Vec2f> texCoords;
    std::vector<Vec3f> normals;
    /// Whether the colours are ZBrush's, which a texture replaces.
    bool isPolypaint = false;
};

/// An `s` statement.
struct GroupChange {
    /// How many faces come before it.
    size_t face = 0;
    uint32_t group = 0;
};

struct Contents {
    /// The first line, where exporters sign.
    std::string heading;
    Lists lists;
    std::vector<Statement> statements;
    std::vector<GroupChange> smoothing;
};

/// Some exporters write "1/1" for "1//1".
inline int32_t normalOf(const Lists& lists, const Corner& corner) {
    return lists.texCoords.empty() && corner.normal == 0 ? corner.texCoord : corner.normal;
}

using Release = void (*)(std::string_view part);

/// Runs on all cores, and tells `release` each part of `file` that it has read. Throws Error, with the line.
Contents readStatements(std::string_view file, Release release);

/// The next line that is no mere comment. One that ends with `goesOn`, whose last letter is a backslash, is put
/// together with the following in `joined`. Empty at the end.
std::string_view nextStatement(Lines& lines, std::string_view goesOn, std::string& joined);

/// The number that `word` starts with, as careless exporters write them: "0,5", "-1.#IND". One that is not finite is 0.
std::optional<double> looseNumber(std::string_view word);

} // namespace scene::obj
