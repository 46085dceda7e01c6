#include "formats/threemf/meshes.h"

#include "formats/conventions/axes.h"
#include "formats/conventions/corners.h"
#include "formats/threemf/xml.h"

namespace scene::threemf {

MeshId MeshReader::store(const Batches& batches, std::string name) {
    Mesh mesh{.name = std::move(name)};
    for (const auto& [material, batch] : batches)
        mesh.primitives.push_back(addPrimitive(scene_, welded(batch), material));
    return batches.empty() ? MeshId() : scene_.meshes.add(std::move(mesh));
}

MeshReader::Result MeshReader::read(pugi::xml_node object, std::span<const Range> ranges) {
    const pugi::xml_node element = childNamed(object, "mesh");
    if (childNamed(element, "beamlattice"))
        notes_.add(Code::leftOut, "left out a beam lattice");
    std::vector<Vec3> positions;
    Box box;
    for (const pugi::xml_node vertex : childNamed(element, "vertices"))
        box.add(
            positions.emplace_back(sceneFromModel_ * Vec3(numberOf<double>(vertex, "x"), numberOf<double>(vertex, "y"),
                                                          numberOf<double>(vertex, "z"))));
    Result result{.offset = offsetFor(box)};
    if (!box.empty() && !std::isfinite(glm::length(Vec3f(box.size()))))
        throw Error(Code::pastLimit, "object {} is too large to store", object.attribute("id").value());

    const uint32_t ownGroup = object.attribute("pid").as_uint();
    const uint32_t ownIndex = object.attribute("pindex").as_uint();
    // The rest comes last.
    std::vector<Batches> batches(ranges.size() + 1);
    size_t count = 0;
    size_t range = 0;
    for (const pugi::xml_node triangle : childNamed(element, "triangles")) {
        while (range < ranges.size() && ranges[range].last < count)
            ++range;
        const uint32_t first = triangle.attribute("p1").as_uint(ownIndex);
        const Appearance appearance = properties_.appearance(
            triangle.attribute("pid").as_uint(ownGroup),
            {first, triangle.attribute("p2").as_uint(first), triangle.attribute("p3").as_uint(first)});
        Vertices& batch =
            batches[range < ranges.size() && ranges[range].first <= count ? range : ranges.size()][appearance.material];
        for (const char* attribute : {"v1", "v2", "v3"})
            batch.positions.emplace_back(entry(positions, numberOf<uint32_t>(triangle, attribute), "vertex") -
                                         result.offset);
        if (appearance.colors)
            batch.colors.insert(batch.colors.end(), appearance.colors->begin(), appearance.colors->end());
        if (appearance.texCoords)
            batch.texCoords.insert(batch.texCoords.end(), appearance.texCoords->begin(), appearance.texCoords->end());
        ++count;
    }
    result.rest = store(batches.back(), object.attribute("name").value());
    for (size_t index = 0; index < ranges.size(); ++index)
        result.ranges.push_back(store(batches[index], ranges[index].volume.name));
    return result;
}

} // namespace scene::threemf
