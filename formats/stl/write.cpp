#include "formats/snapshot/encoding.h"
#include "formats/snapshot/losses.h"
#include "formats/stl/stl.h"

namespace scene::stl {
namespace {

/// The normal, then the corners.
using Facet = std::array<Vec3, 4>;

template <class Take>
void forEachFacet(const Snapshot& snapshot, const Take& take) {
    snapshot.forEachSurface([&](const Snapshot::Item& item, const Surface& surface) {
        if (surface.topology != Topology::triangles)
            return;
        const std::vector<uint32_t> indices = indicesUnder(surface, item.world);
        const auto corner = [&](size_t at) { return transformPoint(item.world, surface.positions[indices[at]]); };
        for (size_t first = 0; first < indices.size(); first += 3) {
            Facet facet{Vec3(0), corner(first), corner(first + 1), corner(first + 2)};
            if (const Vec3 across = glm::cross(facet[2] - facet[1], facet[3] - facet[1]); glm::length(across) > 0)
                facet[0] = glm::normalize(across);
            take(facet);
        }
    });
}

Pieces binaryStl(const Snapshot& snapshot) {
    std::string facets;
    uint32_t count = 0;
    forEachFacet(snapshot, [&](const Facet& facet) {
        for (const Vec3& vector : facet)
            appendBytes(facets, Vec3f(vector));
        appendBytes(facets, uint16_t{0});
        ++count;
    });
    std::string header = fmt::format("{:80}", "scene-tools");
    appendBytes(header, count);
    return {Bytes::owning(std::move(header)), Bytes::owning(std::move(facets))};
}

Pieces textStl(const Snapshot& snapshot) {
    std::string text = "solid scene\n";
    forEachFacet(snapshot, [&](const Facet& facet) {
        appendVector(text += "facet normal", Vec3f(facet[0]));
        text += "\nouter loop";
        for (const Vec3& corner : std::span(facet).subspan(1))
            appendVector(text += "\nvertex", corner);
        text += "\nendloop\nendfacet\n";
    });
    return {Bytes::owning(std::move(text += "endsolid scene\n"))};
}

} // namespace

void write(const Scene& scene, const Path& path, const WriteOptions& /*options*/, Transaction& files, Notes& notes) {
    const Snapshot snapshot(scene);
    noteLosses(scene, snapshot, "STL", {}, notes);
    files.add(path, needsDoubles(snapshot) ? textStl(snapshot) : binaryStl(snapshot));
}

} // namespace scene::stl
