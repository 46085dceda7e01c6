#include "formats/hoverware/objects.h"

#include <algorithm>
#include <array>

namespace scene::hoverware {
namespace {

// Each `assign` returns false, and changes nothing, for a value of the wrong type.

template <class T>
bool assignExactly(T& target, const Value& value) {
    const T* given = std::get_if<T>(&value);
    if (given)
        target = *given;
    return given != nullptr;
}

bool assign(bool& target, const Value& value) {
    return assignExactly(target, value);
}

bool assign(int64_t& target, const Value& value) {
    return assignExactly(target, value);
}

bool assign(uint32_t& target, const Value& value) {
    const auto* given = std::get_if<int64_t>(&value);
    if (given)
        target = static_cast<uint32_t>(*given);
    return given != nullptr;
}

bool assign(double& target, const Value& value) {
    const auto* given = std::get_if<int64_t>(&value);
    return assignExactly(target, given ? Value(static_cast<double>(*given)) : value);
}

bool assignList(Array<double>& target, const Value& value, size_t multiple) {
    const auto* given = std::get_if<Array<double>>(&value);
    return given && given->size() % multiple == 0 && assignExactly(target, value);
}

template <int Length>
bool assign(glm::vec<Length, double>& target, const Value& value) {
    const auto* given = std::get_if<Array<double>>(&value);
    if (!given || given->size() != Length)
        return false;
    std::ranges::copy(*given, &target.x);
    return true;
}

/// One number stands for all components.
template <class Vector>
bool assignSpread(Vector& target, const Value& value) {
    double number = 0;
    if (!assign(number, value))
        return assign(target, value);
    target = Vector(number);
    return true;
}

bool assignCount(std::optional<int64_t>& target, const Value& value) {
    int64_t count = 0;
    if (assign(count, value))
        target = count;
    return std::holds_alternative<int64_t>(value);
}

bool assignRadius(Object& object, const Value& value) {
    Vec2 radius(0);
    const bool fits = assignSpread(radius, value);
    if (fits)
        object.form.radius = radius;
    return fits;
}

bool assignChildren(Object& object, const Value& value) {
    if (const auto* numbers = std::get_if<Array<double>>(&value); numbers && numbers->empty())
        return assignExactly(object.children, std::vector<Object*>());
    const auto* one = std::get_if<Object*>(&value);
    return assignExactly(object.children, one ? Value(std::vector{*one}) : value);
}

template <class Part>
bool copyFrom(Object& object, Part Object::* part, Class kind, const Value& value) {
    const auto* given = std::get_if<Object*>(&value);
    const bool fits = given && (*given)->kind == kind;
    if (fits)
        object.*part = (*given)->*part;
    return fits;
}

template <auto Part, auto Member>
bool set(Object& object, const Value& value) {
    return assign((object.*Part).*Member, value);
}

template <auto Member>
constexpr auto setAppearance = set<&Object::appearance, Member>;

bool ignore(Object& /*object*/, const Value& /*value*/) {
    return true;
}

/// A set of classes.
template <class... Classes>
constexpr unsigned of(Classes... classes) {
    return ((1U << static_cast<unsigned>(classes)) | ...);
}

using enum Class;
constexpr unsigned turned = of(sphere, cone, ring, surfRev);
constexpr unsigned shapes = turned | of(mesh, polygon, box, disc);
constexpr unsigned placed = shapes | of(group, orient, file);
constexpr unsigned dressed = shapes | of(surface);

struct Property {
    std::string_view name;
    unsigned classes;
    bool (*set)(Object&, const Value&);
};

// clang-format off
constexpr auto properties = std::to_array<Property>({
    {"Scale", placed, [](Object& o, const Value& v) { return assignSpread(o.orient.scale, v); }},
    {"Rotate", placed, set<&Object::orient, &Orient::rotate>},
    {"Pos", placed, set<&Object::orient, &Orient::position>},
    {"Orient", placed, [](Object& o, const Value& v) { return copyFrom(o, &Object::orient, orient, v); }},

    {"Surface", dressed, [](Object& o, const Value& v) { return copyFrom(o, &Object::appearance, surface, v); }},
    {"Color", dressed, setAppearance<&Appearance::color>},
    {"Transparency", dressed, setAppearance<&Appearance::transparency>},
    {"Blend", dressed, setAppearance<&Appearance::blend>},
    {"Shininess", dressed, setAppearance<&Appearance::shininess>},
    {"SpecColor", dressed, setAppearance<&Appearance::specularColor>},
    {"TwoSided", dressed, setAppearance<&Appearance::twoSided>},
    {"Backface", dressed, setAppearance<&Appearance::backface>},
    {"FlipNormals", dressed, setAppearance<&Appearance::flipNormals>},
    {"Bright", dressed, setAppearance<&Appearance::bright>},
    {"Uncolored", dressed, setAppearance<&Appearance::uncolored>},
    {"Wireframe", dressed, setAppearance<&Appearance::wireframe>},
    {"Invisible", dressed | of(group, file), setAppearance<&Appearance::invisible>},
    {"Visibility", dressed | of(group, file), setAppearance<&Appearance::visibility>},

    {"Data", of(mesh, polygon), [](Object& o, const Value& v) { return assignList(o.form.data, v, 1); }},
    {"Data", of(box), [](Object& o, const Value& v) { return assignList(o.form.data, v, 6); }},
    {"Data", of(surfRev), [](Object& o, const Value& v) { return assignList(o.form.data, v, 2); }},
    {"GraphN", shapes, [](Object& o, const Value& v) { return assignCount(o.form.rows, v); }},
    {"GraphM", shapes, [](Object& o, const Value& v) { return assignCount(o.form.columns, v); }},
    {"Resolution", shapes, [](Object& o, const Value& v) { return assignExactly(o.form.resolution, v); }},
    {"Radius", of(sphere, cone, disc, ring), assignRadius},
    {"Height", of(cone), set<&Object::form, &Form::height>},
    {"LatRange", of(sphere), set<&Object::form, &Form::latitudes>},
    {"LonRange", turned, set<&Object::form, &Form::longitudes>},

    {"Children", of(group), assignChildren},
    {"Matrices", of(group), [](Object& o, const Value& v) { return assignList(o.matrices, v, 16); }},
    {"LOD", of(group), [](Object& o, const Value& v) { return assignList(o.ranges, v, 2); }},

    // Hints to HoverWare's renderer, and textures, which are reported where they are defined.
    {"OptFlags", dressed | of(group, file), ignore},
    {"PrunePrim", dressed, ignore},
    {"PrimSize", dressed, ignore},
    {"SampVert", dressed, ignore},
    {"PreMult", dressed, ignore},
    {"Texture", dressed, ignore},
});
// clang-format on

/// "RGB" for HasRGB. Nothing for a name that is no vertex flag.
std::optional<std::string> flagNamed(std::string_view name) {
    if (!name.starts_with("Has"))
        return {};
    const std::string flag(name == "HasUV" ? "ST0" : name.substr(3));
    const std::string stem = flag.substr(0, flag.size() - 1);
    const bool ofUnit = (stem == "ST" || stem == "R" || stem == "Q") && flag.back() >= '0' && flag.back() <= '7';
    const bool plain = flag == "W" || flag == "RGB" || flag == "Alpha" || flag == "Normals" || flag == "Tangent";
    return ofUnit || plain ? std::optional(flag) : std::nullopt;
}

} // namespace

std::optional<Class> classNamed(std::string_view name) {
    // In the order of the enumeration, and then those that are not drawn.
    static constexpr auto names = std::to_array<std::string_view>(
        {"hwGroup",    "hwFile",       "hwOrient",  "hwSurface", "hwMesh",   "hwPolygon",   "hwBox",   "hwSphere",
         "hwCone",     "hwDisc",       "hwRing",    "hwSurfRev", "hwTorus",  "hwTriangles", "hwQuads", "hwStrip",
         "hwPolyline", "hwPolymarker", "hwSweep",   "hwText",    "hwText2D", "hwTexture",   "hwImage", "hwCamera",
         "hwLight",    "hwEnviron",    "hwSpinner", "hwTimer",   "hwData"});
    const auto* found = std::ranges::find(names, name);
    if (found == names.end())
        return {};
    return std::min(static_cast<Class>(found - names.begin()), unsupported);
}

Fit setProperty(Object& object, std::string_view name, const Value& value) {
    if (const std::optional<std::string> flag = flagNamed(name); flag && object.isShape()) {
        if (!std::holds_alternative<bool>(value))
            return Fit::wrongType;
        object.form.flags[*flag] = std::get<bool>(value);
        return Fit::set;
    }
    // A HoverWare file has no properties of its own, but a file in another format counts as one object.
    if (object.kind == file && !object.foreign)
        return Fit::unknown;
    for (const Property& property : properties)
        if (property.name == name && (property.classes & of(object.kind)) != 0)
            return property.set(object, value) ? Fit::set : Fit::wrongType;
    return Fit::unknown;
}

} // namespace scene::hoverware
