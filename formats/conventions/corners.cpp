#include "formats/conventions/corners.h"

#include "formats/conventions/weld.h"
#include "libscene/base/json_writer.h"
#include "libscene/mesh/normals.h"

namespace scene {
namespace {

template <class Values>
auto picked(const Values& values, std::span<const uint32_t> places) {
    std::vector<typename Values::value_type> result;
    result.reserve(places.size());
    for (const uint32_t place : places)
        result.push_back(values[place]);
    return result;
}

std::vector<VertexStream> streamsOf(const Corners& corners, std::span<const Displacement> targets) {
    std::vector<VertexStream> streams;
    const auto take = [&](const auto& values) {
        if (!values.empty())
            streams.push_back({values.data(), sizeof values.front()});
    };
    take(corners.positions);
    take(corners.normals);
    take(corners.tangents);
    take(corners.points);
    for (const std::vector<Vec2f>& set : corners.texCoords)
        take(set);
    for (const std::vector<Vec4f>& set : corners.colors)
        take(set);
    for (const Displacement& target : targets)
        take(target.normals);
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
    const std::vector<uint32_t> points = corners.points.empty() ? corners.points : picked(corners.points, kept);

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
    for (size_t set = 0; set < influences.size(); ++set) {
        setAttribute(primitive.attributes, fmt::format("JOINTS_{}", set),
                     addAccessor(scene, Bytes::owning(picked(influences[set].joints, points)),
                                 {ElementType::vec4, Component::u16}, Usage::attribute));
        add(primitive.attributes, fmt::format("WEIGHTS_{}", set), influences[set].weights, points);
    }
    for (const Displacement& target : targets) {
        add(primitive.targets.emplace_back(), "POSITION", target.positions, points);
        add(primitive.targets.back(), "NORMAL", target.normals, kept);
    }
    return primitive;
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
