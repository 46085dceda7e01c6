#include "tools/scene-pick/hit_report.h"

#include "libscene/base/json_writer.h"
#include "tools/common/text.h"

#include <charconv>

namespace scene::cli {
namespace {

std::string materialName(const Scene& scene, const Hit& hit) {
    const MaterialId material = hit.surface->part.primitive->material;
    if (!material)
        return {};
    return scene.materials[material].name.empty() ? fmt::format("#{}", material.index) : scene.materials[material].name;
}

/// The shortest text that reads back the same, and a comma. Millions of rows make this the hot path.
template <class Number>
void appendCell(std::string& text, Number number) {
    std::array<char, 32> digits{};
    text.append(digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), number + Number{0}).ptr);
    text += ',';
}

} // namespace

std::string picksAsJson(const Geometry& geometry, std::span<const Pick> picks) {
    const Scene& scene = geometry.pose().scene();
    std::string text;
    JsonWriter json(text);
    for (const auto& [ray, hit] : picks) {
        const RaySurface& surface = *hit.surface;
        json.beginObject().member("ray", ray).member("node", surface.node.index);
        json.member("path", std::string_view(pathOf(scene.nodes, surface.node)));
        if (!scene.nodes.traits(surface.node).instances.empty())
            json.member("instance", surface.copy);
        json.member("primitive", surface.part.primitiveIndex).member("triangle", hit.triangle);
        if (const MaterialId material = surface.part.primitive->material)
            json.member("material", material.index)
                .member("materialName", std::string_view(scene.materials[material].name));
        else
            json.key("material").null().key("materialName").null();
        json.member("point", hit.point + 0.0).member("localPoint", localPoint(geometry, hit) + 0.0);
        json.member("normal", hit.normal() + 0.0).member("distance", hit.distance + 0.0).endObject();
    }
    return text;
}

std::string csvHeading() {
    return "ray,distance,x,y,z,nx,ny,nz,localX,localY,localZ,node,instance,primitive,triangle,material,path\n";
}

std::string picksAsCsv(const Geometry& geometry, std::span<const Pick> picks) {
    const Scene& scene = geometry.pose().scene();
    std::string text;
    for (const auto& [ray, hit] : picks) {
        const RaySurface& surface = *hit.surface;
        appendCell(text, ray);
        appendCell(text, hit.distance);
        for (const Vec3& vector : {hit.point, hit.normal(), localPoint(geometry, hit)})
            for (int axis = 0; axis < 3; ++axis)
                appendCell(text, vector[axis]);
        for (const uint32_t index : {surface.node.index, surface.copy, surface.part.primitiveIndex, hit.triangle})
            appendCell(text, index);
        text += csvRow(std::array{materialName(scene, hit), pathOf(scene.nodes, surface.node)});
    }
    return text;
}

std::string picksAsTable(const Geometry& geometry, std::span<const Pick> picks) {
    const Scene& scene = geometry.pose().scene();
    std::vector<std::vector<std::string>> rows{{"distance", "point", "normal", "triangle", "material", "path"}};
    for (const auto& [ray, hit] : picks)
        rows.push_back({fmt::format("{:.4f}", hit.distance), vectorText(hit.point), vectorText(hit.normal()),
                        std::to_string(hit.triangle), materialName(scene, hit),
                        pathOf(scene.nodes, hit.surface->node)});
    return alignedTable(rows);
}

} // namespace scene::cli
