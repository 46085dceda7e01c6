#include "formats/assimp/conversion.h"
#include "formats/common/lines.h"
#include "formats/json/writer.h"

#include <algorithm>
#include <array>
#include <map>

namespace scene::assimp {
namespace {

/// Assimp does not tell a user's properties from those that FBX and its exporters define.
bool isBuiltIn(std::string_view key) {
    using namespace std::string_view_literals;
    // clang-format off
    static constexpr auto names = std::to_array<std::string_view>({
        "IsNull", "DefaultAttributeIndex", "InheritType", "Visibility", "Visibility Inheritance", "Show", "Freeze",
        "LODBox", "AxisLen", "QuaternionInterpolate", "NegativePercentShapeSupport", "LookAtProperty",
        "UpVectorProperty", "currentUVSet", "lockInfluenceWeights", "liw", "filmboxTypeID", "MaxHandle", "Size",
        "LimbLength", "MultiTake", "ManipulationMode", "ReferentialSize", "Pickable", "Transformable", "CullingMode",
        "ShowTrajectories", "Color", "Look", "UDP3DSMAX", "AspectW", "AspectH", "BackgroundMode",
        "ForegroundTransparent", "ResolutionMode", "ViewFrustum"});
    static constexpr auto prefixes = std::to_array<std::string_view>({
        "Lcl ", "Geometric", "Collada_", "mr ", "MinDamp", "MaxDamp", "PreferedAngle", "DefaultKeyingGroup",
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

template <class T>
const T& as(const aiMetadataEntry& entry) {
    return *static_cast<const T*>(entry.mData);
}

/// Empty for a type that has no JSON form.
std::string jsonOf(const aiMetadataEntry& entry) {
    std::string text;
    JsonWriter json(text);
    switch (entry.mType) {
        case AI_BOOL: json.value(as<bool>(entry)); break;
        case AI_INT32: json.value(as<int32_t>(entry)); break;
        case AI_UINT64: json.value(as<uint64_t>(entry)); break;
        case AI_FLOAT: json.value(widened(as<float>(entry))); break;
        case AI_DOUBLE: json.value(as<double>(entry)); break;
        case AI_AISTRING: json.value(textOf(as<aiString>(entry))); break;
        case AI_AIVECTOR3D: {
            const auto& vector = as<aiVector3D>(entry);
            json.value(Vec3(widened(vector.x), widened(vector.y), widened(vector.z)));
            break;
        }
        default: break;
    }
    return text;
}

/// 3ds Max keeps a user's properties as lines of `key = value`.
void addPropertyLines(std::map<std::string, std::string>& members, std::string text) {
    for (const std::string_view lineEnd : {"&cr;", "&lf;"})
        for (size_t place = 0; (place = text.find(lineEnd, place)) != std::string::npos;)
            text.erase(place + 1, lineEnd.size() - 1)[place] = '\n';
    Lines lines(text);
    for (std::string_view line; !(line = lines.next()).empty();) {
        const size_t equals = line.find('=');
        std::string value;
        JsonWriter(value).value(equals == std::string_view::npos ? "" : trimmed(line.substr(equals + 1)));
        members[std::string(trimmed(line.substr(0, equals)))] = value;
    }
}

} // namespace

std::string customProperties(const aiNode& node) {
    std::map<std::string, std::string> members;
    for (unsigned index = 0; node.mMetaData && index < node.mMetaData->mNumProperties; ++index) {
        const std::string key(textOf(node.mMetaData->mKeys[index]));
        const aiMetadataEntry& entry = node.mMetaData->mValues[index];
        if (!entry.mData || isBuiltIn(key))
            continue;
        if (key == "UserProperties" && entry.mType == AI_AISTRING)
            addPropertyLines(members, as<aiString>(entry).C_Str());
        else if (std::string value = jsonOf(entry); !value.empty())
            members[key] = std::move(value);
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

} // namespace scene::assimp
