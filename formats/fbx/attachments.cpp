#include "formats/fbx/attachments.h"

#include "formats/conventions/optics.h"
#include "formats/io/lines.h"
#include "libscene/base/json_writer.h"

#include <glm/trigonometric.hpp>

#include <algorithm>
#include <array>
#include <map>

namespace scene::fbx {
namespace {

double positiveOr(double value, double otherwise) {
    return value > 0 && std::isfinite(value) ? value : otherwise;
}

/// The width of the picture over its height.
double aspectOf(const Object& camera, double film) {
    const double width = camera.number("AspectWidth");
    const double height = camera.number("AspectHeight");
    // With a fixed width or a fixed height, the other number is a ratio.
    const double mode = camera.number("AspectRatioMode");
    return positiveOr(mode == 3 ? 1 / height : mode == 4 ? width : width / height, film);
}

/// Whether the film's height fills the picture's, rather than its width.
bool fitsHeight(const Object& camera, double aspect, double film) {
    enum GateFit : uint8_t { vertical = 1, fill = 3, overscan = 4 };
    const double fit = camera.number("GateFit");
    return fit == double{vertical} || (fit == double{fill} && aspect < film) ||
           (fit == double{overscan} && aspect > film);
}

std::string jsonOf(const Record& property) {
    const std::string_view type = property.value(1).text();
    const Value value = property.value(firstValue);
    std::string text;
    JsonWriter json(text);
    if (value.type == 0 || value.type == 'R' || type == "Blob")
        return text;
    if (value.type == 'S')
        json.value(unescaped(value.text()));
    else if (type == "bool" || type == "Bool")
        json.value(value.number() != 0);
    else if (type.starts_with("Vector") || type.starts_with("Color"))
        json.value(vectorOf(property));
    else if (value.type == 'L' || type == "ULongLong" || type == "KTime")
        json.value(value.integer());
    else
        json.value(value.number());
    return text;
}

/// The flag for a user's properties does not tell: exporters set it on their own, and some never set it.
bool isBuiltIn(std::string_view key) {
    using namespace std::string_view_literals;
    // clang-format off
    static constexpr auto names = std::to_array<std::string_view>({
        "DefaultAttributeIndex", "InheritType", "Visibility", "Visibility Inheritance", "Show", "Freeze",
        "LODBox", "AxisLen", "QuaternionInterpolate", "NegativePercentShapeSupport", "LookAtProperty",
        "UpVectorProperty", "currentUVSet", "lockInfluenceWeights", "liw", "filmboxTypeID", "MaxHandle", "Size",
        "LimbLength", "MultiTake", "ManipulationMode", "ReferentialSize", "Pickable", "Transformable", "CullingMode",
        "ShowTrajectories", "Color", "Look", "PreRotation", "PostRotation", "AspectW", "AspectH",
        "BackgroundMode", "ForegroundTransparent", "ResolutionMode", "ViewFrustum", "ResetLight"});
    static constexpr auto prefixes = std::to_array<std::string_view>({
        "Lcl ", "Geometric", "mr ", "MinDamp", "MaxDamp", "PreferedAngle", "DefaultKeyingGroup",
        "PivotsVisibility", "LocalTranslationRef", "HierarchicalCenter", "SetPreferedAngle"});
    static constexpr auto transformParts = std::to_array<std::string_view>({
        "Active", "Min", "Max", "Offset", "Pivot", "Order", "Stiffness", "SpaceForLimitOnly", "Limits",
        "RefVisibility", "AxisVisibility"});
    // clang-format on
    const auto startsAny = [](std::string_view text, const auto& starts) {
        return std::ranges::any_of(starts, [&](std::string_view start) { return text.starts_with(start); });
    };
    for (const std::string_view transform : {"Translation"sv, "Rotation"sv, "Scaling"sv})
        if (key.starts_with(transform) && startsAny(key.substr(transform.size()), transformParts))
            return true;
    return std::ranges::count(names, key) > 0 || startsAny(key, prefixes);
}

/// 3ds Max keeps a user's properties as lines of `key = value`.
void addPropertyLines(std::map<std::string, std::string>& members, const std::string& text) {
    Lines lines(text);
    for (std::string_view line; !(line = lines.next()).empty();) {
        const size_t equals = line.find('=');
        std::string value;
        JsonWriter(value).value(equals == std::string_view::npos ? "" : trimmed(line.substr(equals + 1)));
        members[std::string(trimmed(line.substr(0, equals)))] = value;
    }
}

} // namespace

Camera cameraOf(const Object& attribute, double units, Dialect dialect) {
    const double filmWidth = attribute.number("FilmWidth");
    const double film = positiveOr(filmWidth / attribute.number("FilmHeight"), 0);
    const double stated = aspectOf(attribute, film);
    const double aspect = positiveOr(stated, 1);
    // Blender fits the film's width to the longer side of the picture.
    const bool upright = dialect == Dialect::blender && aspect < 1;
    const bool byHeight = fitsHeight(attribute, aspect, film);
    const double zNear = positiveOr(attribute.number("NearPlane", 10), 0);
    const double zFar = positiveOr(attribute.number("FarPlane", 4000), 0);

    if (attribute.number("CameraProjectionType") == 1) {
        // Autodesk's programs count in thirties of units, and Blender in metres.
        const double size =
            positiveOr(attribute.number("OrthoZoom"), 1) * (dialect == Dialect::autodesk ? 30 : 1 / units);
        const double yMag = size / 2 / (byHeight || upright ? 1 : aspect);
        return inMetres({.orthographic = Orthographic{yMag * aspect, yMag, zNear, zFar}}, units);
    }

    enum Aperture : uint8_t { both, horizontal, vertical, focalLength };
    const auto slope = [&](std::string_view angle) { return std::tan(glm::radians(attribute.number(angle)) / 2); };
    const double mode = attribute.number("ApertureMode", attribute.states("FieldOfView") ? horizontal : focalLength);
    const double filmHeight = byHeight ? attribute.number("FilmHeight") : filmWidth / (upright ? 1 : aspect);
    constexpr double millimetresInInch = 25.4;
    const double rise = mode == double{both}         ? slope("FieldOfViewY")
                        : mode == double{horizontal} ? slope("FieldOfView") / aspect
                        : mode == double{vertical}
                            ? slope("FieldOfView")
                            : filmHeight * millimetresInInch / 2 / attribute.number("FocalLength");
    const double angle = 2 * std::atan(positiveOr(rise, positiveOr(slope("FieldOfView") / aspect, 0)));
    return inMetres({.perspective = Perspective{angle, stated, zNear, zFar}}, units);
}

std::optional<Light> lightOf(const Object& attribute, double units) {
    const double type = attribute.number("LightType");
    if (type > 2)
        return {};
    const auto angle = [&](std::string_view name, std::string_view older, double otherwise) {
        return glm::radians(
            attribute.number(attribute.states(older) && !attribute.states(name) ? older : name, otherwise));
    };
    const bool lit = attribute.number("CastLightOnObject", 1) != 0 && attribute.number("CastLight", 1) != 0;
    Light light =
        scene::lightOf(type == 1   ? LightType::directional
                       : type == 2 ? LightType::spot
                                   : LightType::point,
                       attribute.vector("Color", Vec3(1)) * (lit ? attribute.number("Intensity", 100) / 100 : 0),
                       angle("InnerAngle", "HotSpot", 0), angle("OuterAngle", "Cone angle", 45));
    if (light.type != LightType::directional && attribute.number("EnableFarAttenuation") != 0)
        light.range = positiveOr(attribute.number("FarAttenuationEnd") * units, infinity);
    return light;
}

std::string customProperties(const Object& model) {
    std::map<std::string, std::string> members;
    for (const Record& property : model.properties()) {
        const std::string_view key = property.value().text();
        if (key == "UDP3DSMAX")
            addPropertyLines(members, unescaped(property.value(firstValue).text()));
        else if (std::string value = isBuiltIn(key) ? "" : jsonOf(property); !value.empty())
            members[unescaped(key)] = std::move(value);
    }
    std::string text;
    if (members.empty())
        return text;
    JsonWriter json(text);
    json.beginObject();
    for (const auto& [key, value] : members)
        json.key(key).raw(value);
    json.endObject();
    return text;
}

} // namespace scene::fbx
