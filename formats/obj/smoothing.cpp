#include "formats/obj/smoothing.h"

#include "libscene/mesh/normals.h"

#include <algorithm>
#include <utility>

namespace scene::obj {
namespace {

/// Calls `visit(corners, group)` for each face.
template <class Visit>
void forEachFace(Contents& contents, const Visit& visit) {
    auto change = contents.smoothing.begin();
    uint32_t group = 0;
    size_t face = 0;
    for (Statement& statement : contents.statements) {
        Corner* next = statement.elements.corners.data();
        for (const uint32_t size : statement.elements.sizes) {
            const std::span corners(std::exchange(next, next + size), size);
            if (size < 3)
                continue;
            for (; change != contents.smoothing.end() && change->face == face; ++change)
                group = change->group;
            visit(corners, group);
            ++face;
        }
    }
}

} // namespace

void addSmoothNormals(Contents& contents) {
    if (std::ranges::all_of(contents.smoothing, [](const GroupChange& change) { return change.group == 0; }))
        return;
    Lists& lists = contents.lists;
    const auto stated = static_cast<int32_t>(lists.normals.size());
    const auto lacksNormal = [&](const Corner& corner) { return stated == 0 || normalOf(lists, corner) == 0; };
    std::vector<Corner*> corners;
    std::vector<uint32_t> positions;
    std::vector<uint32_t> sizes;
    std::vector<uint32_t> groups;
    forEachFace(contents, [&](std::span<Corner> face, uint32_t group) {
        if (group == 0 || std::ranges::none_of(face, lacksNormal))
            return;
        for (Corner& corner : face) {
            corners.push_back(lacksNormal(corner) ? &corner : nullptr);
            positions.push_back(corner.position - 1);
        }
        sizes.push_back(static_cast<uint32_t>(face.size()));
        groups.push_back(group);
    });
    if (corners.empty())
        return;

    // An index past the file's own normals must not come to mean a new one.
    for (Statement& statement : contents.statements)
        for (Corner& corner : statement.elements.corners) {
            const int32_t normal = stated == 0 ? 0 : normalOf(lists, corner);
            corner = {corner.position, lists.texCoords.empty() ? 0 : corner.texCoord,
                      normal > stated ? INT32_MAX : normal};
        }
    const std::vector<Vec3f> normals = cornerNormals({lists.positions, positions, sizes}, {groups});
    std::vector<int32_t> latest(lists.positions.size());
    for (size_t corner = 0; corner < corners.size(); ++corner) {
        int32_t& index = latest[positions[corner]];
        if (index == 0 || lists.normals[index - 1] != normals[corner]) {
            lists.normals.push_back(normals[corner]);
            index = static_cast<int32_t>(lists.normals.size());
        }
        if (corners[corner] != nullptr)
            corners[corner]->normal = index;
    }
}

} // namespace scene::obj
