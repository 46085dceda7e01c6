#include "libscene/ops/diff/compare.h"

#include "libscene/base/hash.h"
#include "libscene/base/json_edit.h"
#include "libscene/core/gltf/header.h"
#include "libscene/core/gltf/references.h"
#include "libscene/query/collect.h"
#include "libscene/query/fingerprint.h"
#include "libscene/query/pairing.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <set>

namespace scene::gltf {
namespace {

/// Each kind comes after those that it is recognised by.
std::vector<Kind> comparedKinds() {
    std::vector kinds{Kind::packet, Kind::image, Kind::sampler, Kind::texture};
    std::ranges::copy_if(allKinds, std::back_inserter(kinds), [](Kind kind) { return kind > Kind::packet; });
    kinds.insert(kinds.end(), {Kind::material, Kind::variant, Kind::mesh, Kind::camera, Kind::light, Kind::audio,
                               Kind::sound, Kind::emitter, Kind::node, Kind::skin, Kind::stage, Kind::animation});
    return kinds;
}

/// At map coordinates a float loses more than this, and that is a difference.
constexpr double mostRounding = 5e-4;

/// Canonical JSON by member name.
using Members = std::map<std::string, std::string>;

bool isMedia(Kind kind) {
    return kind == Kind::image || kind == Kind::audio;
}

/// Members that only say where something is, or that are compared in another way.
bool isLeftOut(Kind kind, std::string_view key) {
    const auto among = [&](std::initializer_list<std::string_view> keys) { return std::ranges::count(keys, key) > 0; };
    switch (kind) {
        case Kind::node: return among({"name", "children", "matrix", "translation", "rotation", "scale", "weights"});
        case Kind::stage: return among({"name", "nodes"});
        case Kind::root: return among({"extensionsUsed", "extensionsRequired"});
        default:
            return (key == "name" && kind < Kind::packet) ||
                   (isMedia(kind) && among({"uri", "bufferView", "mimeType"}));
    }
}

/// Writes `value` with each fraction as the shortest number that is the same float, outside the user's own data.
void writeAsFloats(JsonWriter& json, const Json& value, const std::set<const Json*>& unknown) {
    if (value.isNumber() && std::abs(value.number()) < 1 / mostRounding) {
        json.raw(fmt::format("{}", static_cast<float>(value.number())));
    } else if (value.isArray() && value.key() != "extras") {
        json.beginArray();
        for (const Json& element : value)
            writeAsFloats(json, element, unknown);
        json.endArray();
    } else if (value.isObject() && value.key() != "extras" && !unknown.contains(&value)) {
        json.beginObject();
        for (const Json& member : value)
            writeAsFloats(json.key(member.key()), member, unknown);
        json.endObject();
    } else {
        json.raw(value.text());
    }
}

std::string asFloats(Kind kind, const Json& object) {
    std::set<const Json*> unknown;
    for (const ExtensionUse& extension : findMentions(kind, object).extensions)
        if (!extension.known)
            unknown.insert(extension.value);
    std::string text;
    JsonWriter json(text);
    writeAsFloats(json, object, unknown);
    return text;
}

/// The order of channels and of their samplers means nothing.
void sortChannels(const Json& animation, Members& members) {
    std::vector<std::string> curves;
    for (const Json& curve : animation["samplers"])
        curves.push_back(canonicalJson(curve));
    std::vector<std::pair<std::string, std::string_view>> channels;
    JsonParser parser;
    for (const Json& channel : animation["channels"])
        channels.emplace_back(canonicalJson(parser.parse(withMember(channel.text(), "sampler", ""))),
                              curves.at(static_cast<size_t>(channel["sampler"].number())));
    std::ranges::sort(channels);
    members["channels"] = members["samplers"] = "";
    for (const auto& [target, curve] : channels) {
        members["channels"] += target;
        members["samplers"] += curve;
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
    if (kind == Kind::animation)
        sortChannels(object, members);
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

/// But for the rounding of either to floats.
bool sameTransform(const Transform& one, const Transform& other) {
    const Mat4 first = one.matrix();
    const Mat4 second = other.matrix();
    return std::ranges::all_of(std::array{0, 1, 2}, [&](int axis) {
        const double rounding = std::numeric_limits<float>::epsilon() * std::abs(first[3][axis]);
        return glm::length(first[axis] - second[axis]) <= 1e-6 * glm::length(first[axis]) &&
               std::abs(first[3][axis] - second[3][axis]) <= std::min(rounding, mostRounding);
    });
}

/// A node's own or else its mesh's, without the zeros at the end.
std::vector<float> weightsOf(const Scene& scene, NodeId node) {
    const std::vector<double>& own = scene.nodes.traits(node).weights;
    const MeshId mesh = scene.nodes.mesh(node);
    const std::vector<double>& stated = own.empty() && mesh ? scene.meshes[mesh].weights : own;
    std::vector<float> weights(stated.begin(), stated.end());
    while (!weights.empty() && weights.back() == 0)
        weights.pop_back();
    return weights;
}

uint64_t hashAll(std::initializer_list<uint64_t> parts, std::string_view text = {}) {
    return hashBytes(std::as_bytes(std::span(parts.begin(), parts.size())), hashBytes(asBytes(text)));
}

struct Side {
    explicit Side(const Scene& whole) : scene(whole), context(whole), fingerprints(whole, Names::ignored) {
        for (const AnimationId animation : scene.animations.ids())
            addRoles(scene.animations[animation]);
        std::unordered_map<SkinId, uint64_t> drawn;
        for (const NodeId node : scene.nodes.ids())
            if (const SkinId skin = scene.nodes.traits(node).skin; skin && scene.nodes.mesh(node))
                drawn[skin] += fingerprints.of({Kind::mesh, scene.nodes.mesh(node).index});
        for (const SkinId skin : scene.skins.ids())
            addRoles({Kind::skin, skin.index}, hashAll({drawn[skin]}, scene.skins[skin].name));
        for (const StageId stage : scene.stages.ids())
            addRoles({Kind::stage, stage.index}, hashAll({}, scene.stages[stage].name));
        addRoles({}, 0);
    }

    /// Valid until the next use of the parser.
    const Json& parse(Address object) {
        if (object.kind == Kind::root)
            return parser.parse(scratch = headerText(scene));
        return parser.parse(currentText(scene, object, context, scratch));
    }

    void addRoles(const Animation& animation) {
        for (const Channel& channel : animation.channels) {
            const auto target = channel.node ? std::pair(Address{Kind::node, channel.node.index}, std::string_view())
                                             : splitPointer(channel.pointer);
            const Curve& curve = animation.curves[channel.curve];
            if (target)
                roles[target->first] += hashAll({static_cast<uint64_t>(channel.property), hashAll({}, target->second),
                                                 fingerprints.of({Kind::accessor, curve.times.index}),
                                                 fingerprints.of({Kind::accessor, curve.values.index})},
                                                animation.name);
        }
    }

    /// `mark` tells the user from others of its kind.
    void addRoles(Address user, uint64_t mark) {
        uint64_t position = 0;
        for (const Reference& reference : findMentions(user.kind, parse(user)).references)
            if (user.kind == Kind::root || reference.target.kind == Kind::node)
                roles[reference.target] += hashAll({mark, user.kind == Kind::stage ? 0 : ++position});
    }

    uint64_t roleOf(Address object) const {
        const auto found = roles.find(object);
        return found == roles.end() ? 0 : found->second;
    }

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
    /// A hash of how animations, skins, stages and the header single an object out from others that are alike.
    std::map<Address, uint64_t> roles;
    /// Once a kind is paired: equal for objects with the same name, members and role.
    PerKind<std::vector<uint64_t>> classes;
    JsonParser parser;
    std::string scratch;
};

class Comparison {
public:
    Comparison(const Scene& before, const Scene& after) : sides_{Side(before), Side(after)} {
        for (const Kind kind : kinds_)
            pairings_[kind] = kind == Kind::node ? pairNodes({versionOf(0), versionOf(1)}) : pairObjects(kind);
        for (size_t side = 0; side < 2; ++side)
            for (const StageId stage : sceneOf(side).stages.ids())
                for (const NodeId root : rootsOf(sceneOf(side), stage))
                    stagesOf_[side][root].insert(identity(side, {Kind::stage, stage.index}));
    }

    std::vector<ObjectChange> run() && {
        compareAll(Kind::node);
        std::for_each(kinds_.rbegin(), kinds_.rend(), [&](Kind kind) {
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
            return pairings_[Kind::node] ? static_cast<uint32_t>(object.index + side * sceneOf(0).nodes.size()) : 0;
        uint64_t hash = 0;
        if (pairings_[object.kind])
            hash = sides_[side].classes[object.kind][object.index];
        else
            hash = object.kind == Kind::accessor ? fingerprint(side, object)
                                                 : named(side, object, fingerprint(side, object));
        return identities_.try_emplace(hash, identities_.size()).first->second;
    }

    uint64_t identityOrNone(size_t side, Kind kind, uint32_t index) {
        return index == NodeId::none ? index : identity(side, {kind, index});
    }

    /// With identities in place of indices.
    Members members(size_t side, Address object) {
        const Json& json = sides_[side].parse(object);
        const Mentions mentions = findMentions(object.kind, json);
        std::string text = remap(json, mentions, [&](Address target) { return identity(side, target); });
        text = withoutDefaults(object.kind, parser_.parse(text));
        // The header holds map positions, which need their doubles.
        if (object.kind != Kind::root)
            text = asFloats(object.kind, parser_.parse(text));
        Members members = membersOf(object.kind, parser_.parse(text));
        const Scene& scene = sceneOf(side);
        if (object.kind == Kind::texture && members.contains("sampler") &&
            saysNothing(side, {Kind::sampler, scene.textures[TextureId(object.index)].sampler.index}))
            members.erase("sampler");
        if (object.kind == Kind::root && scene.carried.size() > chunkSlot)
            for (const Id<Carried> chunk : scene.carried[chunkSlot].ids())
                members["chunks"] += scene.carried[chunkSlot][chunk].source;
        return members;
    }

    /// A sampler of defaults is like none.
    bool saysNothing(size_t side, Address object) {
        return object.kind == Kind::sampler && nameOf(sceneOf(side), object).empty() &&
               fingerprint(side, object) == hashBytes(asBytes("{}"));
    }

    /// Unlike a fingerprint, this stays the same when something that the object uses has changed.
    uint64_t ownHash(size_t side, Address object) {
        if (isMedia(object.kind))
            return fingerprint(side, object);
        uint64_t hash = 0;
        for (const auto& [key, value] : members(side, object))
            hash = hashBytes(asBytes(key + value), hash);
        if (object.kind == Kind::stage)
            for (const NodeId root : rootsOf(sceneOf(side), StageId(object.index)))
                hash += hashAll({identity(side, {Kind::node, root.index})});
        return hash;
    }

    Pairing pairObjects(Kind kind) {
        using Key = std::optional<uint64_t>;
        const Pairing::Rows rows{sides_[0].rows(kind), sides_[1].rows(kind)};
        std::array<std::vector<uint64_t>, 2> own;
        for (size_t side = 0; side < 2; ++side) {
            for (const uint32_t row : rows[side]) {
                own[side].push_back(ownHash(side, {kind, row}));
                sides_[side].classes[kind].push_back(
                    named(side, {kind, row}, own[side][row] + sides_[side].roleOf({kind, row})));
            }
        }
        Pairing pairing(rows[0].size(), rows[1].size());
        const auto pairBy = [&](const std::function<Key(size_t, Address)>& key) {
            pairing.pairBy(rows, [&](size_t side, uint32_t row) { return key(side, {kind, row}); });
        };
        const auto hasName = [&](size_t side, Address object) { return !nameOf(sceneOf(side), object).empty(); };
        pairBy([&](size_t side, Address object) {
            return hashAll({sides_[side].classes[kind][object.index], object.index});
        });
        pairBy([&](size_t side, Address object) { return sides_[side].classes[kind][object.index]; });
        pairBy([&](size_t side, Address object) { return named(side, object, own[side][object.index]); });
        pairBy([&](size_t side, Address object) { return hasName(side, object) ? named(side, object, 0) : Key(); });
        pairBy([&](size_t side, Address object) { return own[side][object.index]; });
        pairBy([&](size_t side, Address object) { return hasName(side, object) ? Key() : 0; });
        return pairing;
    }

    Version versionOf(size_t side) {
        const Nodes& nodes = sceneOf(side).nodes;
        Version version{sceneOf(side)};
        for (const NodeId node : nodes.ids()) {
            const NodeTraits& traits = nodes.traits(node);
            version.contents.push_back(hashAll({identityOrNone(side, Kind::mesh, nodes.mesh(node).index),
                                                identityOrNone(side, Kind::camera, traits.camera.index),
                                                identityOrNone(side, Kind::light, traits.light.index)},
                                               traits.extras));
            const Address object{Kind::node, node.index};
            uint64_t role = sides_[side].roleOf(object);
            if (nodes.hasTraits(node))
                role += ownHash(side, object) + hashBytes(std::as_bytes(std::span(traits.weights)));
            version.roles.push_back(role);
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
        std::vector<std::string> what = differingKeys(members(0, old), members(1, now));
        if (what.empty() && isMedia(now.kind) && fingerprint(0, old) != fingerprint(1, now))
            what.emplace_back("bytes");
        if (now.kind == Kind::node && !sameWeights(NodeId(old.index), NodeId(now.index)))
            what.emplace_back("weights");
        return what;
    }

    /// Where neither node has its own, a change is the mesh's.
    bool sameWeights(NodeId old, NodeId now) const {
        return (sceneOf(0).nodes.traits(old).weights.empty() && sceneOf(1).nodes.traits(now).weights.empty()) ||
               weightsOf(sceneOf(0), old) == weightsOf(sceneOf(1), now);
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
            if (pairing.partner(0, row) == Pairing::none && !saysNothing(0, {kind, row}))
                found_.push_back({Change::removed, {kind, row}});
        for (const uint32_t row : sides_[1].rows(kind)) {
            if (const uint32_t partner = pairing.partner(1, row); partner != Pairing::none)
                compare({kind, partner}, {kind, row});
            else if (!saysNothing(1, {kind, row}))
                found_.push_back({Change::added, {kind, row}});
        }
    }

    void note(Change change, Address object, std::vector<std::string> what) {
        if (!what.empty())
            found_.push_back({change, object, std::move(what)});
    }

    std::vector<Kind> kinds_ = comparedKinds();
    std::array<Side, 2> sides_;
    PerKind<std::optional<Pairing>> pairings_;
    std::unordered_map<uint64_t, uint32_t> identities_;
    /// The identities of each root's stages.
    std::array<std::unordered_map<NodeId, std::set<uint32_t>>, 2> stagesOf_;
    std::vector<ObjectChange> found_;
    JsonParser parser_;
};

} // namespace

std::vector<ObjectChange> compareObjects(const Scene& before, const Scene& after) {
    return Comparison(before, after).run();
}

} // namespace scene::gltf
