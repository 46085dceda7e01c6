#pragma once

#include "libscene/core/scene.h"

#include <map>
#include <variant>

// What a file defines, in the file's own left-handed space.
namespace scene::hoverware {

namespace limits {
/// Inline objects, brackets and included files inside one another.
inline constexpr size_t nesting = 200;
/// The vertices of all shapes together.
inline constexpr size_t vertices = 20'000'000;
/// Objects that properties are passed on to, and bytes of text that is included again, all together.
inline constexpr size_t repeatedWork = 50'000'000;
} // namespace limits

enum class Class : uint8_t {
    group,
    file,
    orient,
    surface,
    mesh,
    polygon,
    box,
    sphere,
    cone,
    disc,
    ring,
    surfRev,
    unsupported
};

struct Orient {
    Vec3 scale{1};
    /// Degrees about X, then Y, then Z.
    Vec3 rotate{0};
    Vec3 position{0};
};

struct Appearance {
    Vec3 color{1};
    double transparency = 0;
    double shininess = 0;
    Vec3 specularColor{1};
    bool blend = false;
    bool twoSided = false;
    bool backface = false;
    bool flipNormals = false;
    bool bright = false;
    bool uncolored = false;
    bool invisible = false;
    bool wireframe = false;
    uint32_t visibility = fullMask;
};

/// The parameters of every class of shape. Those that are not set take their class's default.
struct Form {
    /// Shared, since a group may pass it on to many shapes.
    Array<double> data;
    std::optional<int64_t> rows;
    std::optional<int64_t> columns;
    double resolution = 1;
    std::optional<Vec2> radius;
    double height = 1;
    Vec2 latitudes{-90, 90};
    Vec2 longitudes{0, 360};
    /// HasNormals, HasRGB and the like, by the rest of their names.
    std::map<std::string, bool, std::less<>> flags;

    bool has(std::string_view flag, bool otherwise = false) const {
        const auto found = flags.find(flag);
        return found == flags.end() ? otherwise : found->second;
    }
};

struct Object {
    Class kind = Class::group;
    std::string name;
    /// Where it was first defined, for messages.
    std::string place;
    Orient orient;
    Appearance appearance;
    Form form;

    /// Of a group, or the top-level objects of a HoverWare file.
    std::vector<Object*> children;
    Array<double> matrices;
    Array<double> ranges;
    /// What a file in another format holds.
    std::shared_ptr<const Scene> foreign;

    bool isShape() const { return kind >= Class::mesh && kind <= Class::surfRev; }
    bool isDrawn() const { return kind == Class::group || kind == Class::file || isShape(); }
};

using Value = std::variant<bool, int64_t, double, std::string, Array<double>, Object*, std::vector<Object*>>;

/// Nothing for a name that is no class.
std::optional<Class> classNamed(std::string_view name);

enum class Fit : uint8_t { unknown, wrongType, set };

/// Sets one property of the object itself.
Fit setProperty(Object& object, std::string_view name, const Value& value);

} // namespace scene::hoverware
