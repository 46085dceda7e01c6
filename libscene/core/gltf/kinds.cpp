#include "libscene/core/gltf/kinds.h"

namespace scene::gltf {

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
