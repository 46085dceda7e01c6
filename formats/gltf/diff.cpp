#include "formats/gltf/diff.h"

#include "formats/gltf/fingerprint.h"
#include "formats/gltf/header.h"
#include "formats/gltf/references.h"
#include "formats/json/edit.h"
#include "libscene/core/hash.h"
#include "libscene/query/collect.h"
#include "libscene/query/pairing.h"

#include <algorithm>
#include <numeric>

namespace scene::gltf {
namespace {

/// Each kind comes after those that it is recognised by.
constexpr std::array comparedKinds{Kind::packet,   Kind::image,   Kind::sampler, Kind::texture,
                                   Kind::material, Kind::variant, Kind::mesh,    Kind::camera,
                                   Kind::light,    Kind::audio,   Kind::sound,   Kind::emitter,
                                   Kind::node,     Kind::skin,    Kind::stage,   Kind::animation};

/// Canonical JSON by member name.
using Members = std::map<std::string, std::string>;

bool isMedia(Kind kind) {
    return kind == Kind::image || kind == Kind::audio;
}

/// Members that only say where something is, or that are compared in another way.
bool isLeftOut(Kind kind, std::string_view key) {
    const auto among = [&](std::initializer_list<std::string_view> keys) { return std::ranges::count(keys, key) > 0; };
    switch (kind) {
        case Kind::node: return among({"name", "children", "matrix", "translation", "rotation", "scale"});
        case Kind::stage: return among({"name", "nodes"});
        case Kind::root: return among({"extensionsUsed", "extensionsRequired"});
        default: return key == "name" || (isMedia(kind) && among({"uri", "bufferView", "mimeType"}));
    }
}

Members membersOf(Kind kind, const Json& object) {
    Members members;
    for (const Json& member : object) {
        if (member.key() == "extensions" || member.key() == "pbrMetallicRoughness")
            for (const Json& inner : member)
                members[std::string(inner.key())] = canonicalJson(inner);
        else if (!isLeftOut(kind, member.key()))
            members[std::string(member.key())] = canonicalJson(member);
    }
    return members;
}

std::vector<std::string> differingKeys(const Members& one, const Members& other) {
    std::vector<std::pair<std::string, std::string>> unequal;
    std::ranges::set_symmetric_difference(one, other, std::back_inserter(unequal));
    std::vector<std::string> keys;
    for (const auto& [key, value] : unequal)
        if (keys.empty() || keys.back() != key)
            keys.push_back(key);
    return keys;
}

/// A matrix and the parts that it stands for differ by rounding.
bool sameTransform(const Transform& one, const Transform& other) {
    const Mat4 first = one.matrix();
    const Mat4 second = other.matrix();
    const double rounding = one.states(Transform::matrixPart) == other.states(Transform::matrixPart) ? 1e-14 : 1e-6;
    return std::ranges::all_of(std::array{0, 1, 2, 3}, [&](int column) {
        return glm::length(first[column] - second[column]) <= (column < 3 ? rounding : 0) * glm::length(first[column]);
    });
}

struct Side {
    explicit Side(const Scene& whole) : scene(whole), context(whole), fingerprints(whole, Names::ignored) {}

    std::vector<uint32_t> rows(Kind kind) const {
        std::vector<uint32_t> all;
        if (kind == Kind::node) {
            std::ranges::transform(collectNodes(scene.nodes, allHierarchies(scene)), std::back_inserter(all),
                                   &NodeId::index);
        } else {
            all.resize(countOf(scene, kind));
            std::iota(all.begin(), all.end(), 0);
        }
        return all;
    }

    const Scene& scene;
    Context context;
    Fingerprints fingerprints;
};

class Comparison {
public:
    Comparison(const Scene& before, const Scene& after) : sides_{Side(before), Side(after)} {
        for (const Kind kind : comparedKinds)
            pairings_[kind] = kind == Kind::node ? pairNodes({versionOf(0), versionOf(1)}) : pairObjects(kind);
        for (size_t side = 0; side < 2; ++side)
            for (const StageId stage : sceneOf(side).stages.ids())
                for (const NodeId root : rootsOf(sceneOf(side), stage))
                    stagesOf_[side][root].insert(identity(side, {Kind::stage, stage.index}));
    }

    std::vector<Difference> run() && {
        compareAll(Kind::node);
        std::for_each(comparedKinds.rbegin(), comparedKinds.rend(), [&](Kind kind) {
            if (kind != Kind::node)
                compareAll(kind);
        });
        note(Change::changed, {}, differingKeys(members(0, {}), members(1, {})));
        return std::move(found_);
    }

private:
    const Scene& sceneOf(size_t side) const { return sides_[side].scene; }
    uint64_t fingerprint(size_t side, Address object) { return sides_[side].fingerprints.of(object); }
    uint64_t named(size_t side, Address object, uint64_t hash) const {
        return hashBytes(asBytes(nameOf(sceneOf(side), object)), hash);
    }

    /// The same number for an object and its partner, whatever has changed in it, and for objects that are alike.
    uint32_t identity(size_t side, Address object) {
        if (const std::optional<Pairing>& pairing = pairings_[object.kind]; side == 1 && pairing)
            if (const uint32_t partner = pairing->partner(1, object.index); partner != Pairing::none)
                return identity(0, {object.kind, partner});
        if (object.kind == Kind::node)
            return static_cast<uint32_t>(object.index + side * sceneOf(0).nodes.size());
        return identities_.try_emplace(named(side, object, fingerprint(side, object)), identities_.size())
            .first->second;
    }

    uint64_t identityOrNone(size_t side, Kind kind, uint32_t index) {
        return index == NodeId::none ? index : identity(side, {kind, index});
    }

    /// With identities in place of indices.
    Members members(size_t side, Address object) {
        const std::string header = object.kind == Kind::root ? headerText(sceneOf(side)) : "";
        const Json& json = parser_.parse(
            object.kind == Kind::root ? header : currentText(sceneOf(side), object, sides_[side].context, scratch_));
        const std::string text =
            remap(json, findMentions(object.kind, json), [&](Address target) { return identity(side, target); });
        return membersOf(object.kind, parser_.parse(text));
    }

    /// Unlike a fingerprint, this stays the same when something that the object uses has changed.
    uint64_t ownHash(size_t side, Address object) {
        if (isMedia(object.kind))
            return fingerprint(side, object);
        uint64_t hash = 0;
        for (const auto& [key, value] : members(side, object))
            hash = hashBytes(asBytes(key + value), hash);
        return hash;
    }

    Pairing pairObjects(Kind kind) {
        using Key = std::optional<uint64_t>;
        const Pairing::Rows rows{sides_[0].rows(kind), sides_[1].rows(kind)};
        Pairing pairing(rows[0].size(), rows[1].size());
        const auto pairBy = [&](const std::function<Key(size_t, Address)>& key) {
            pairing.pairBy(rows, [&](size_t side, uint32_t row) { return key(side, {kind, row}); });
        };
        const auto hasName = [&](size_t side, Address object) { return !nameOf(sceneOf(side), object).empty(); };
        pairBy([&](size_t side, Address object) { return named(side, object, fingerprint(side, object)); });
        pairBy([&](size_t side, Address object) { return named(side, object, ownHash(side, object)); });
        pairBy([&](size_t side, Address object) { return hasName(side, object) ? named(side, object, 0) : Key(); });
        pairBy([&](size_t side, Address object) { return ownHash(side, object); });
        pairBy([&](size_t side, Address object) { return hasName(side, object) ? Key() : 0; });
        return pairing;
    }

    Version versionOf(size_t side) {
        const Nodes& nodes = sceneOf(side).nodes;
        Version version{sceneOf(side)};
        for (const NodeId node : nodes.ids()) {
            const NodeTraits& traits = nodes.traits(node);
            const std::array carried{identityOrNone(side, Kind::mesh, nodes.mesh(node).index),
                                     identityOrNone(side, Kind::camera, traits.camera.index),
                                     identityOrNone(side, Kind::light, traits.light.index)};
            version.contents.push_back(hashBytes(std::as_bytes(std::span(carried)), hashBytes(asBytes(traits.extras))));
        }
        return version;
    }

    std::vector<std::string> movesOf(NodeId old, NodeId now) {
        const Nodes& before = sceneOf(0).nodes;
        const Nodes& after = sceneOf(1).nodes;
        std::vector<std::string> what;
        if (identityOrNone(0, Kind::node, before.parent(old).index) !=
            identityOrNone(1, Kind::node, after.parent(now).index))
            what.emplace_back("parent");
        else if (!after.parent(now) && stagesOf_[0][old] != stagesOf_[1][now])
            what.emplace_back("scene");
        if (!sameTransform(before.local(old), after.local(now)))
            what.emplace_back("transform");
        return what;
    }

    std::vector<std::string> changesOf(Address old, Address now) {
        const Nodes& before = sceneOf(0).nodes;
        const Nodes& after = sceneOf(1).nodes;
        if (now.kind == Kind::node && !before.hasTraits(NodeId(old.index)) && !after.hasTraits(NodeId(now.index))) {
            if (identityOrNone(0, Kind::mesh, before.mesh(NodeId(old.index)).index) ==
                identityOrNone(1, Kind::mesh, after.mesh(NodeId(now.index)).index))
                return {};
            return {"mesh"};
        }
        // Fingerprints know which members only spell out a default.
        if (now.kind != Kind::node && fingerprint(0, old) == fingerprint(1, now))
            return {};
        std::vector<std::string> what = differingKeys(members(0, old), members(1, now));
        if (what.empty() && isMedia(now.kind))
            what.emplace_back("bytes");
        return what;
    }

    void compare(Address old, Address now) {
        if (now.kind == Kind::node)
            note(Change::moved, now, movesOf(NodeId(old.index), NodeId(now.index)));
        std::vector<std::string> what = changesOf(old, now);
        if (nameOf(sceneOf(0), old) != nameOf(sceneOf(1), now))
            what.insert(what.begin(), "name");
        note(Change::changed, now, std::move(what));
    }

    void compareAll(Kind kind) {
        const Pairing& pairing = pairings_[kind].value();
        for (const uint32_t row : sides_[0].rows(kind))
            if (pairing.partner(0, row) == Pairing::none)
                found_.push_back({Change::removed, {kind, row}});
        for (const uint32_t row : sides_[1].rows(kind)) {
            if (const uint32_t partner = pairing.partner(1, row); partner != Pairing::none)
                compare({kind, partner}, {kind, row});
            else
                found_.push_back({Change::added, {kind, row}});
        }
    }

    void note(Change change, Address object, std::vector<std::string> what) {
        if (!what.empty())
            found_.push_back({change, object, std::move(what)});
    }

    std::array<Side, 2> sides_;
    PerKind<std::optional<Pairing>> pairings_;
    std::unordered_map<uint64_t, uint32_t> identities_;
    /// The identities of each root's stages.
    std::array<std::unordered_map<NodeId, std::set<uint32_t>>, 2> stagesOf_;
    std::vector<Difference> found_;
    JsonParser parser_;
    std::string scratch_;
};

} // namespace

std::string_view nameOf(const Scene& scene, Address object) {
    if (object.kind == Kind::node)
        return scene.nodes.name(NodeId(object.index));
    return withTable(scene, object.kind, [&]<class Row>(const Table<Row>& table) -> std::string_view {
        if constexpr (std::is_same_v<Row, Carried>)
            return {};
        else
            return table[Id<Row>(object.index)].name;
    });
}

std::vector<Difference> diff(const Scene& before, const Scene& after) {
    return Comparison(before, after).run();
}

} // namespace scene::gltf
