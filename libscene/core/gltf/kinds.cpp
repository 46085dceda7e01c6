#include "libscene/core/gltf/kinds.h"

namespace scene::gltf {
namespace {

struct Home {
    std::string_view array;
    /// The top-level extension that holds the array, if one does.
    std::string_view extension;
};

constexpr PerKind<Home> homes{{{
    {"scenes"},
    {"nodes"},
    {"meshes"},
    {"materials"},
    {"textures"},
    {"samplers"},
    {"images"},
    {"skins"},
    {"animations"},
    {"cameras"},
    {"accessors"},
    {"bufferViews"},
    {"buffers"},
    {"lights", "KHR_lights_punctual"},
    {"variants", "KHR_materials_variants"},
    {"emitters", "KHR_audio_emitter"},
    {"sources", "KHR_audio_emitter"},
    {"audio", "KHR_audio_emitter"},
    {"packets", "KHR_xmp_json_ld"},
    {"propertyTables", "EXT_structural_metadata"},
    {"propertyTextures", "EXT_structural_metadata"},
    {"propertyAttributes", "EXT_structural_metadata"},
    {"lights", "EXT_lights_image_based"},
    {"packets", "KHR_xmp"},
    {"lights", "EXT_lights_ies"},
    {"shaders", "KHR_techniques_webgl"},
}}};

} // namespace

std::vector<std::string_view> pathOf(Kind kind) {
    const auto& [array, extension] = homes[kind];
    if (extension.empty())
        return {array};
    return {"extensions", extension, array};
}

std::string pointerOf(Address address) {
    if (address.kind == Kind::root)
        return {};
    std::string pointer;
    for (const std::string_view name : pathOf(address.kind))
        pointer.append("/").append(name);
    return fmt::format("{}/{}", pointer, address.index);
}

size_t countOf(const Scene& scene, Kind kind) {
    return kind == Kind::node ? scene.nodes.size()
                              : withTable(scene, kind, [](const auto& table) { return table.size(); });
}

RowInfo infoOf(const Scene& scene, Address address) {
    if (address.kind == Kind::node) {
        const NodeId node(address.index);
        return {scene.nodes.source(node), scene.nodes.state(node), !scene.nodes.removed(node)};
    }
    return withTable(scene, address.kind, [&]<class Row>(const Table<Row>& table) {
        const Id<Row> id(address.index);
        return RowInfo{table[id].source, table.state(id), table.kept(id)};
    });
}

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

} // namespace scene::gltf
