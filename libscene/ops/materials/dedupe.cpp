#include "libscene/core/gltf/header.h"
#include "libscene/core/gltf/objects.h"
#include "libscene/core/gltf/pins.h"
#include "libscene/core/gltf/references.h"
#include "libscene/edit/inherit.h"
#include "libscene/ops/materials.h"
#include "libscene/query/fingerprint.h"
#include "libscene/query/image_uses.h"

namespace scene {
namespace {

using namespace gltf;
using Merge = DedupeReport::Merge;

constexpr std::array mergedKinds{Kind::material, Kind::texture, Kind::sampler, Kind::image};
/// The kinds of object that can refer to those.
constexpr std::array referringKinds{Kind::mesh, Kind::material, Kind::texture, Kind::propertyTexture, Kind::imageLight};

/// Objects that something tells apart from their equals.
std::set<Address> distinguished(const Scene& scene) {
    std::set<Address> found = singledOut(scene, mergedKinds);
    for (const AnimationId id : scene.animations.ids())
        for (const Channel& channel : scene.animations[id].channels)
            if (const auto target = targetOf(channel); target && !channel.node)
                found.insert(*target);
    return found;
}

std::set<Address> partsOf(const Scene& scene, std::span<const MaterialId> materials) {
    std::set<Address> parts;
    for (const MaterialId material : materials) {
        parts.insert({Kind::material, material.index});
        for (const TextureId id : texturesOf(scene.materials[material])) {
            const Texture& texture = scene.textures[id];
            parts.insert({{Kind::texture, id.index}, {Kind::sampler, texture.sampler.index}});
            for (const ImageId image : imagesOf(texture))
                parts.insert({Kind::image, image.index});
        }
    }
    return parts;
}

std::vector<Merge> findMerges(const Scene& scene, const DedupeOptions& options) {
    const std::set<Address> apart = distinguished(scene);
    const std::set<Address> chosen = options.only ? partsOf(scene, *options.only) : std::set<Address>();
    Identities identities;
    Fingerprints fingerprints(scene, options.keepNames ? Names::counted : Names::ignored, &identities);
    std::vector<Merge> merges;
    for (const Kind kind : mergedKinds) {
        std::unordered_map<uint64_t, uint32_t> firsts;
        for (const bool unused : {false, true}) {
            for (Address address{kind, 0}; address.index < countOf(scene, kind); ++address.index) {
                const RowInfo info = infoOf(scene, address);
                if (info.kept != unused || info.state == RowState::removed || apart.contains(address) ||
                    (options.only && !chosen.contains(address)))
                    continue;
                if (const auto [first, isFirst] = firsts.emplace(fingerprints.of(address), address.index); !isFirst)
                    merges.push_back({address, {kind, first->second}});
            }
        }
    }
    return merges;
}

void giveUp(Scene& scene, Address address) {
    withTable(scene, address.kind, [&]<class Row>(Table<Row>& table) { table.remove(Id<Row>(address.index)); });
}

void redirect(Scene& scene, std::span<const Merge> merges) {
    // Only nodes and buffers need a context.
    const Context context;
    std::map<Address, uint32_t> targets;
    for (const Merge& merge : merges) {
        targets[merge.from] = merge.into.index;
        giveUp(scene, merge.from);
    }
    const auto newIndex = [&](Address old) {
        const auto found = targets.find(old);
        return found == targets.end() ? old.index : found->second;
    };
    JsonParser parser;
    std::string scratch;
    for (const Kind kind : referringKinds) {
        for (Address address{kind, 0}; address.index < countOf(scene, kind); ++address.index) {
            if (infoOf(scene, address).state == RowState::removed)
                continue;
            const Json& object = parser.parse(currentText(scene, address, context, scratch));
            if (std::string text = remap(object, findMentions(kind, object), newIndex); text != object.text())
                storeText(scene, address, std::move(text), parser);
        }
    }
    for (const NodeId node : scene.nodes.ids())
        if (const MaterialId inherited = scene.nodes.traits(node).material)
            scene.nodes.editTraits(node).material = MaterialId(newIndex({Kind::material, inherited.index}));
    // Nodes may now hand down a material whose name is not unique.
    updateMaterialInheritance(scene);
}

} // namespace

DedupeReport dedupeMaterials(Scene& scene, const DedupeOptions& options) {
    DedupeReport report{findMerges(scene, options)};
    if (!report.merges.empty())
        redirect(scene, report.merges);
    for (const Kind kind : mergedKinds) {
        for (Address address{kind, 0}; options.prune && address.index < countOf(scene, kind); ++address.index) {
            if (infoOf(scene, address).kept) {
                giveUp(scene, address);
                report.pruned.push_back(address);
            }
        }
    }
    return report;
}

} // namespace scene
