#include "libscene/core/gltf/objects.h"

#include "libscene/core/gltf/material_fields.h"
#include "libscene/core/gltf/node_json.h"
#include "libscene/core/gltf/object_fields.h"

#include <map>

namespace scene::gltf {
namespace {

template <class Row>
std::string fieldsText(const Row& row, const Context& context) {
    std::string text;
    JsonWriter json(text);
    FieldWriter<Row> io(text, json.beginObject(), row, context);
    bindFields(io);
    json.endObject();
    return text;
}

} // namespace

void resolvePointer(Channel& channel) {
    const auto target = channel.pointer.empty() ? std::nullopt : splitPointer(channel.pointer);
    if (!target || target->first.kind != Kind::node)
        return;
    const Words properties = {"/translation", "/rotation", "/scale", "/weights",
                              "/extensions/KHR_node_visibility/visible"};
    channel.node = NodeId(target->first.index);
    channel.property =
        static_cast<Property>(std::find(properties.begin(), properties.end(), target->second) - properties.begin());
}

std::string currentPointer(const Channel& channel) {
    const auto target = channel.node ? splitPointer(channel.pointer) : std::nullopt;
    return target ? pointerOf({Kind::node, channel.node.index}).append(target->second) : channel.pointer;
}

template <class Row>
Row readRow(const Json& object, const Context& context) {
    Row row;
    const ValueReader values(object);
    FieldReader<Row> io(object, row, values, context);
    bindFields(io);
    return row;
}

/// The source changes only where the row's fields differ from the source's own, so all else in it survives.
template <class Row>
std::string rowText(const Row& row, const Context& context) {
    if (row.source.empty())
        return fieldsText(row, context);
    JsonParser parser;
    const Row before = readRow<Row>(parser.parse(row.source), context);
    return editedSource(row.source, fieldsText(before, context), fieldsText(row, context));
}

std::string_view currentText(const Scene& scene, Address address, const Context& context, std::string& scratch) {
    if (address.kind == Kind::node)
        return nodeText(scene.nodes, NodeId(address.index), context, scratch);
    return withTable(scene, address.kind, [&]<class Row>(const Table<Row>& table) -> std::string_view {
        const Id<Row> id(address.index);
        if constexpr (std::is_same_v<Row, Stage>) {
            Stage stage = table[id];
            stage.roots = rootsOf(scene, id);
            if (stage.roots != table[id].roots)
                return scratch = rowText(stage, context);
        }
        if (table.state(id) == RowState::unchanged || table.state(id) == RowState::restated)
            return table[id].source;
        return scratch = rowText(table[id], context);
    });
}

void storeText(Scene& scene, Address address, std::string text, JsonParser& parser) {
    const Json& object = parser.parse(keepText(scene, std::move(text)));
    withTable(scene, address.kind, [&]<class Row>(Table<Row>& table) {
        if (address.index == table.size())
            table.add({});
        Row row = readRow<Row>(object, {});
        if constexpr (std::is_same_v<Row, Mesh>)
            row.pin = table[MeshId(address.index)].pin;
        table.restate(Id<Row>(address.index), std::move(row));
    });
}

Animation withChannels(const Animation& animation, std::span<const uint32_t> channels) {
    Animation part{animation.name, animation.source};
    std::map<uint32_t, uint32_t> curves;
    for (const uint32_t channel : channels)
        curves.emplace(animation.channels[channel].curve, 0);
    for (auto& [old, place] : curves) {
        place = static_cast<uint32_t>(part.curves.size());
        part.curves.push_back(animation.curves[old]);
    }
    for (const uint32_t channel : channels)
        part.channels.emplace_back(animation.channels[channel]).curve = curves[animation.channels[channel].curve];
    return part;
}

std::optional<Address> targetOf(const Channel& channel) {
    if (channel.node)
        return Address{Kind::node, channel.node.index};
    const auto pointer = splitPointer(channel.pointer);
    return pointer ? std::optional(pointer->first) : std::nullopt;
}

template Stage readRow(const Json&, const Context&);
template Mesh readRow(const Json&, const Context&);
template Material readRow(const Json&, const Context&);
template Texture readRow(const Json&, const Context&);
template Sampler readRow(const Json&, const Context&);
template Image readRow(const Json&, const Context&);
template Skin readRow(const Json&, const Context&);
template Animation readRow(const Json&, const Context&);
template Camera readRow(const Json&, const Context&);
template Accessor readRow(const Json&, const Context&);
template BufferView readRow(const Json&, const Context&);
template Buffer readRow(const Json&, const Context&);
template Light readRow(const Json&, const Context&);
template Variant readRow(const Json&, const Context&);
template Emitter readRow(const Json&, const Context&);
template Sound readRow(const Json&, const Context&);
template Audio readRow(const Json&, const Context&);
template Carried readRow(const Json&, const Context&);
template std::string rowText(const Animation&, const Context&);

} // namespace scene::gltf
