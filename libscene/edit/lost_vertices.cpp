#include "libscene/edit/lost_vertices.h"

#include "libscene/edit/build.h"
#include "libscene/query/accessor.h"

#include <algorithm>
#include <functional>
#include <map>
#include <set>

namespace scene {
namespace {

/// The primitives that have one accessor as their positions.
struct Sharers {
    /// Those of the meshes in use, by their place.
    std::vector<std::pair<MeshId, size_t>> staying;
    /// The indices of those, and of the others. None stands for every vertex.
    std::set<AccessorId> stayingIndices;
    std::set<AccessorId> lostIndices;
};

std::map<AccessorId, Sharers> findSharers(const Scene& scene) {
    std::vector<bool> inUse(scene.meshes.size());
    for (const NodeId node : scene.nodes.ids())
        if (const MeshId mesh = scene.nodes.mesh(node); mesh && !scene.nodes.removed(node))
            inUse[mesh.index] = true;
    const auto forEachPrimitive = [&](bool staying, const auto& visit) {
        for (const MeshId mesh : scene.meshes.ids()) {
            if ((inUse[mesh.index] || scene.meshes.kept(mesh)) != staying)
                continue;
            const std::vector<Primitive>& primitives = scene.meshes[mesh].primitives;
            for (size_t place = 0; place < primitives.size(); ++place)
                if (const AccessorId positions = findAttribute(primitives[place].attributes, "POSITION"))
                    visit(positions, primitives[place].indices, std::pair(mesh, place));
        }
    };
    std::vector<bool> lostOne(scene.accessors.size());
    forEachPrimitive(false, [&](AccessorId positions, auto... /*rest*/) { lostOne[positions.index] = true; });
    std::map<AccessorId, Sharers> sharers;
    forEachPrimitive(true, [&](AccessorId positions, AccessorId indices, std::pair<MeshId, size_t> place) {
        if (lostOne[positions.index]) {
            sharers[positions].staying.push_back(place);
            sharers[positions].stayingIndices.insert(indices);
        }
    });
    forEachPrimitive(false, [&](AccessorId positions, AccessorId indices, auto /*place*/) {
        if (const auto found = sharers.find(positions);
            found != sharers.end() && !found->second.stayingIndices.contains(indices))
            found->second.lostIndices.insert(indices);
    });
    return sharers;
}

/// By vertex: whether one of `lists` draws it.
std::vector<bool> drawnBy(const Scene& scene, const std::set<AccessorId>& lists, size_t count) {
    const bool all = lists.contains(AccessorId());
    std::vector<bool> drawn(count, all);
    if (all)
        return drawn;
    for (const AccessorId list : lists) {
        const Array<uint32_t> indices = readIntegers(scene, list);
        for (const uint32_t vertex : indices) {
            if (vertex >= count)
                throw Error("an index lies past its end");
            drawn[vertex] = true;
        }
    }
    return drawn;
}

/// Gives primitives new accessors with only some of their vertices, which they share as they did the old ones.
class Cutter {
public:
    Cutter(Scene& scene, const std::vector<bool>& staying) : scene_(scene), places_(staying.size()) {
        for (uint32_t vertex = 0; vertex < staying.size(); ++vertex) {
            places_[vertex] = static_cast<uint32_t>(vertices_.size());
            if (staying[vertex])
                vertices_.push_back(vertex);
        }
    }

    Primitive cut(MeshId mesh, size_t place) {
        Primitive primitive = scene_.meshes[mesh].primitives[place];
        if (primitive.foreign || scene_.meshes[mesh].pin.holds(Dependency::vertexOrder | Dependency::vertexData))
            throw Error("an extension or extras may refer to its vertices by number");
        cut(primitive.attributes);
        for (Attributes& target : primitive.targets)
            cut(target);
        primitive.indices = replacementOf(primitive.indices, [&] { return renumbered(primitive.indices); });
        return primitive;
    }

private:
    void cut(Attributes& attributes) {
        for (Attribute& attribute : attributes)
            attribute.accessor = replacementOf(attribute.accessor, [&] { return gathered(attribute); });
    }

    template <class Make>
    AccessorId replacementOf(AccessorId old, const Make& make) {
        AccessorId& fresh = replacements_[old];
        if (fresh)
            return fresh;
        if (const Accessor& stored = scene_.accessors[old];
            stored.decoded || (stored.view && scene_.views[stored.view].meshopt))
            throw Error("it is compressed; run scene-convert --decompress first");
        fresh = make();
        scene_.accessors.edit(fresh).name = scene_.accessors[old].name;
        scene_.accessors.edit(fresh).source = scene_.accessors[old].source;
        return fresh;
    }

    AccessorId gathered(const Attribute& attribute) {
        const Accessor& old = scene_.accessors[attribute.accessor];
        if (old.count != places_.size() || vertices_.empty())
            throw Error("the counts of its primitive's accessors do not fit together");
        const Bytes elements = readElements(scene_, attribute.accessor);
        const size_t size = elements.size() / old.count;
        std::vector<std::byte> bytes(vertices_.size() * size);
        for (size_t place = 0; place < vertices_.size(); ++place)
            std::copy_n(&elements[vertices_[place] * size], size, &bytes[place * size]);
        const bool hasRange = attribute.semantic == "POSITION" || !old.min.empty();
        return addAccessor(scene_, Bytes::owning(std::move(bytes)), {old.type, old.component, old.normalized},
                           hasRange ? Usage::positions : Usage::attribute);
    }

    AccessorId renumbered(AccessorId list) {
        const Array<uint32_t> old = readIntegers(scene_, list);
        std::vector<uint32_t> indices(old.size());
        std::transform(old.begin(), old.end(), indices.begin(), [&](uint32_t vertex) { return places_[vertex]; });
        return addIndices(scene_, std::move(indices));
    }

    Scene& scene_;
    /// The old number of each vertex that stays, and the reverse.
    std::vector<uint32_t> vertices_;
    std::vector<uint32_t> places_;
    std::map<AccessorId, AccessorId> replacements_;
};

void cutLostVertices(const Scene& scene, AccessorId positions, const Sharers& sharers, std::optional<Scene>& copy) {
    const size_t count = scene.accessors[positions].count;
    const std::vector<bool> staying = drawnBy(scene, sharers.stayingIndices, count);
    if (std::ranges::equal(drawnBy(scene, sharers.lostIndices, count), staying, std::less_equal<bool>()))
        return;
    Scene& edited = copy ? *copy : copy.emplace(scene);
    Cutter cutter(edited, staying);
    // None changes unless all can.
    std::vector<Primitive> primitives;
    primitives.reserve(sharers.staying.size());
    for (const auto& [mesh, place] : sharers.staying)
        primitives.push_back(cutter.cut(mesh, place));
    for (auto next = primitives.begin(); const auto& [mesh, place] : sharers.staying)
        edited.meshes.edit(mesh).primitives[place] = std::move(*next++);
}

} // namespace

std::optional<Scene> withoutLostVertices(const Scene& scene, Notes& notes) {
    std::optional<Scene> copy;
    if (!scene.nodes.usesChanged())
        return copy;
    for (const auto& [positions, sharers] : findSharers(scene)) {
        try {
            if (!sharers.lostIndices.empty())
                cutLostVertices(scene, positions, sharers, copy);
        } catch (const Error& error) {
            notes.add(Code::kept, "/accessors/{} still holds vertices of what was removed: {}", positions.index,
                      error.what());
        }
    }
    return copy;
}

} // namespace scene
