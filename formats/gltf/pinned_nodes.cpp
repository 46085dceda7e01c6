#include "formats/gltf/pinned_nodes.h"

#include "formats/gltf/objects.h"
#include "formats/gltf/references.h"

#include <algorithm>

namespace scene::gltf {

std::vector<NodeId> pinnedNodes(const Scene& scene) {
    if (scene.pinningExtensions.empty())
        return {};
    std::vector<bool> pinned(scene.nodes.size(), std::ranges::count(scene.pinningExtensions, "KHR_interactivity") > 0);
    JsonParser parser;
    // Unknown extensions are only ever carried, so the sources hold them all.
    const auto pinFrom = [&](Kind kind, std::string_view source) {
        const Mentions mentions = source.empty() ? Mentions() : findMentions(kind, parser.parse(source));
        for (const ExtensionUse& extension : mentions.extensions)
            for (const uint32_t index : extension.known ? std::vector<uint32_t>() : possibleIndices(extension))
                if (index < pinned.size())
                    pinned[index] = true;
    };
    pinFrom(Kind::root, scene.source);
    for (const Kind kind : allKinds)
        for (Address address{kind, 0}; address.index < countOf(scene, kind); ++address.index)
            pinFrom(kind, infoOf(scene, address).source);

    std::vector<NodeId> nodes;
    for (const NodeId node : scene.nodes.ids())
        if (pinned[node.index] && !scene.nodes.removed(node))
            nodes.push_back(node);
    return nodes;
}

} // namespace scene::gltf
