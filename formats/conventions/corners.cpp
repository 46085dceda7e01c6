#include "formats/conventions/corners.h"

#include "libscene/base/json_writer.h"
#include "libscene/mesh/normals.h"
#include "libscene/mesh/weld.h"

#include <numeric>

namespace scene {
namespace {

std::vector<VertexStream> streamsOf(const Corners& corners, std::span<const Displacement> targets) {
    std::vector<VertexStream> streams{corners.positions, corners.normals, corners.tangents, corners.points};
    streams.insert(streams.end(), corners.texCoords.begin(), corners.texCoords.end());
    streams.insert(streams.end(), corners.colors.begin(), corners.colors.end());
    for (const Displacement& target : targets)
        streams.emplace_back(target.normals);
    return streams;
}

} // namespace

Primitive addCorners(Scene& scene, Corners corners, std::span<const Influences> influences,
                     std::span<const Displacement> targets) {
    if (influences.empty() && targets.empty())
        corners.points.clear();
    repairNormals(corners.normals, corners.positions,
                  corners.mode == PrimitiveMode::triangles ? corners.indices : std::span<uint32_t>());
    const std::vector<uint32_t> kept = weld(corners.indices, corners.positions.size(), streamsOf(corners, targets));
    const std::vector<uint32_t> points = picked(corners.points, kept);

    Primitive primitive{.indices = addIndices(scene, std::move(corners.indices)), .mode = corners.mode};
    const auto add = [&](Attributes& into, std::string_view semantic, const auto& values,
                         std::span<const uint32_t> places) {
        if (!values.empty())
            setAttribute(into, semantic,
                         addAccessor(scene, picked(values, places),
                                     semantic == "POSITION" ? Usage::positions : Usage::attribute));
    };
    add(primitive.attributes, "POSITION", corners.positions, kept);
    add(primitive.attributes, "NORMAL", corners.normals, kept);
    add(primitive.attributes, "TANGENT", corners.tangents, kept);
    for (size_t set = 0; set < corners.texCoords.size(); ++set)
        add(primitive.attributes, fmt::format("TEXCOORD_{}", set), corners.texCoords[set], kept);
    for (size_t set = 0; set < corners.colors.size(); ++set)
        add(primitive.attributes, fmt::format("COLOR_{}", set), corners.colors[set], kept);
    addInfluences(scene, primitive, influences, points);
    for (const Displacement& target : targets) {
        add(primitive.targets.emplace_back(), "POSITION", target.positions, points);
        add(primitive.targets.back(), "NORMAL", target.normals, kept);
    }
    return primitive;
}

Vertices welded(const Vertices& loose) {
    Vertices result{.indices = loose.indices};
    if (result.indices.empty()) {
        result.indices.resize(loose.positions.size());
        std::iota(result.indices.begin(), result.indices.end(), 0);
    }
    const auto forEachArray = [&](const auto& action) {
        const auto ifWhole = [&](const auto& from, auto& into) {
            if (from.size() == loose.positions.size())
                action(from, into);
        };
        ifWhole(loose.positions, result.positions);
        ifWhole(loose.normals, result.normals);
        ifWhole(loose.texCoords, result.texCoords);
        ifWhole(loose.colors, result.colors);
    };
    std::vector<VertexStream> streams;
    forEachArray([&](const auto& from, auto& /*into*/) { streams.emplace_back(from); });
    const std::vector<uint32_t> kept = weld(result.indices, loose.positions.size(), std::move(streams));
    forEachArray([&](const auto& from, auto& into) { into = picked(from, kept); });
    return result;
}

void setMaterial(Scene& scene, Primitive& primitive, MaterialId material) {
    primitive.material = material;
    if (findAttribute(primitive.attributes, "TEXCOORD_0") || texturesOf(scene.materials[material]).empty())
        return;
    const size_t count = scene.accessors[findAttribute(primitive.attributes, "POSITION")].count;
    setAttribute(primitive.attributes, "TEXCOORD_0",
                 addAccessor(scene, std::vector(count, Vec2f(0)), Usage::attribute));
}

void nameTargets(Scene& scene, const std::vector<std::string>& names, Mesh& mesh) {
    std::string source;
    JsonWriter json(source);
    json.beginObject().key("extras").beginObject().key("targetNames").beginArray();
    for (const std::string& name : names)
        json.value(name);
    json.endArray().endObject().endObject();
    mesh.source = keepText(scene, std::move(source));
    mesh.foreign = true;
}

} // namespace scene
