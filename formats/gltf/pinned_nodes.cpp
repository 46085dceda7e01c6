#include "formats/gltf/pinned_nodes.h"

#include "formats/gltf/objects.h"
#include "formats/gltf/references.h"

#include <algorithm>

namespace scene::gltf {

std::set<uint32_t> pinnedIndices(const Scene& scene) {
    std::set<uint32_t> pinned;
    if (scene.pinningExtensions.empty())
        return pinned;
    JsonParser parser;
    // Unknown extensions are only ever carried, so the sources hold them all.
    const auto pinFrom = [&](Kind kind, std::string_view source) {
        const Mentions mentions = source.empty() ? Mentions() : findMentions(kind, parser.parse(source));
        for (const ExtensionUse& extension : mentions.extensions)
            if (!extension.known)
                std::ranges::copy(possibleIndices(extension), std::inserter(pinned, pinned.end()));
    };
    pinFrom(Kind::root, scene.source);
    for (const Kind kind : allKinds)
        for (Address address{kind, 0}; address.index < countOf(scene, kind); ++address.index)
            pinFrom(kind, infoOf(scene, address).source);
    return pinned;
}

std::vector<NodeId> pinnedNodes(const Scene& scene) {
    const bool all = std::ranges::count(scene.pinningExtensions, "KHR_interactivity") > 0;
    const std::set<uint32_t> pinned = pinnedIndices(scene);
    std::vector<NodeId> nodes;
    for (const NodeId node : scene.nodes.ids())
        if ((all || pinned.contains(node.index)) && !scene.nodes.removed(node))
            nodes.push_back(node);
    return nodes;
}

} // namespace scene::gltf
