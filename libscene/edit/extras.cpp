#include "libscene/edit/extras.h"

#include "libscene/base/json_edit.h"
#include "libscene/base/json_writer.h"
#include "libscene/core/gltf/kinds.h"
#include "libscene/edit/unshare.h"

#include <algorithm>

namespace scene {
namespace {

std::string jsonOrString(std::string_view text) {
    std::string quoted;
    JsonWriter(quoted).value(text);
    try {
        JsonParser parser;
        const Json& value = parser.parse(text);
        return value ? std::string(value.text()) : quoted;
    } catch (const Error&) {
        return quoted;
    }
}

/// Saves parsing most objects. A name may also be spelt with escapes.
bool mentionsExtras(std::string_view object) {
    return object.find("\"extras\"") != std::string_view::npos || object.find("\\u") != std::string_view::npos;
}

std::string_view withoutExtras(Scene& scene, std::string_view object) {
    if (!mentionsExtras(object))
        return object;
    JsonParser parser;
    std::string kept;
    for (const Json& member : parser.parse(object)["extras"])
        if (member.key() == "targetNames" || member.key() == "libscene")
            kept = withMember(kept, member.key(), member.text());
    return keepText(scene, withMember(object, "extras", kept));
}

template <class Row>
void stripRows(Scene& scene, Table<Row>& table) {
    for (const Id<Row> id : table.ids()) {
        if (!mentionsExtras(table[id].source))
            continue;
        const auto strip = [&](auto& part) { part.source = withoutExtras(scene, part.source); };
        Row& row = table.edit(id);
        strip(row);
        if constexpr (std::is_same_v<Row, Mesh>)
            std::ranges::for_each(row.primitives, strip);
        if constexpr (std::is_same_v<Row, Animation>) {
            std::ranges::for_each(row.channels, strip);
            std::ranges::for_each(row.curves, strip);
        }
    }
}

} // namespace

Extra::Extra(std::string_view name) : key(name) {
    if (key == "libscene" || key == "MSFT_screencoverage")
        throw Error("the extra '{}' holds a node's behaviour; use the options for that", key);
}

Extra::Extra(std::string_view name, std::string_view text) : Extra(name) {
    value = jsonOrString(text);
}

void setExtras(Scene& scene, std::span<const NodeId> nodes, std::span<const Extra> extras) {
    if (extras.empty())
        return;
    unshare(scene, nodes);
    for (const NodeId node : nodes) {
        std::string text = scene.nodes.traits(node).extras;
        if (!text.empty() && !text.starts_with('{'))
            throw Error("the extras of node {} are not an object, so they have no keys; strip them first",
                        scene.nodes.describe(node));
        for (const Extra& extra : extras)
            text = withMember(text, extra.key, extra.value);
        if (text == "{}")
            text.clear();
        if (text != scene.nodes.traits(node).extras)
            scene.nodes.editTraits(node).extras = std::move(text);
    }
}

void stripFileExtras(Scene& scene) {
    JsonParser parser;
    if (const Json& asset = parser.parse(scene.source)["asset"]; asset["extras"])
        scene.source = keepText(scene, withMember(scene.source, "asset", withMember(asset.text(), "extras", "")));
    scene.source = withoutExtras(scene, scene.source);
    for (const gltf::Kind kind : gltf::allKinds)
        if (kind != gltf::Kind::node)
            gltf::withTable(scene, kind, [&](auto& table) { stripRows(scene, table); });
}

} // namespace scene
