#include "libscene/core/gltf/node_json.h"

#include "libscene/base/json_edit.h"
#include "libscene/core/gltf/object_fields.h"

#include <numbers>

namespace scene::gltf {
namespace {

bool hasFields(const Json& extension) {
    bool found = false;
    forEachNodeExtension([&](std::string_view name, auto... /*field*/) { found = found || name == extension.key(); });
    return found;
}

/// Other readers take MSFT_screencoverage as a share of the screen's area: here that of a disc in a square view.
constexpr double discShare = std::numbers::pi / 4;

void bindLevelCoverage(FieldReader<NodeTraits>& io) {
    io.field("MSFT_screencoverage", &NodeTraits::levelCoverage);
    for (double& value : io.row.levelCoverage)
        value = std::sqrt(std::max(value, 0.0) / discShare);
}

void bindLevelCoverage(FieldWriter<NodeTraits>& io) {
    std::vector<double> shares = io.row.levelCoverage;
    for (double& value : shares)
        value = std::min(value * value * discShare, std::numeric_limits<double>::max());
    if (!shares.empty())
        io.json.member("MSFT_screencoverage", shares);
}

void bindMaterial(FieldReader<NodeTraits>& io) {
    const auto found = io.context.materialsByName.find(io.json()["material"].string());
    if (io.json()["material"] && found != io.context.materialsByName.end())
        io.row.material = found->second;
}

void bindMaterial(FieldWriter<NodeTraits>& io) {
    if (io.row.material)
        io.json.member("material", io.context.scene->materials[io.row.material].name);
}

/// Our own members of a node's extras.
void bindExtras(FieldsOf<NodeTraits> auto& io) {
    io.extras([&] {
        if (!io.row.levels.empty())
            bindLevelCoverage(io);
        io.stored([&] {
            io.field("mask", &NodeTraits::mask);
            io.field("optimize", &NodeTraits::optimize);
            io.field("coverage", &NodeTraits::range);
            io.field("madeBy", &NodeTraits::madeBy);
            bindMaterial(io);
        });
    });
}

std::string usersExtras(const Json& extras, const NodeTraits& traits) {
    std::string text(extras.text());
    if (extras["libscene"]["version"].isNumber())
        text = withMember(text, "libscene", "");
    if (!traits.levelCoverage.empty())
        text = withMember(text, "MSFT_screencoverage", "");
    return text == "{}" && extras.size() > 0 ? "" : text;
}

std::shared_ptr<NodeTraits> readTraits(const Json& object, const ValueReader& values, const Context& context) {
    auto traits = std::make_shared<NodeTraits>();
    FieldReader<NodeTraits> io(object, *traits, values, context);
    bindFields(io);
    bindExtras(io);
    traits->extras = usersExtras(object["extras"], *traits);
    for (const Json& extension : object["extensions"])
        traits->foreign = traits->foreign || !hasFields(extension);
    return traits;
}

void writeBasics(JsonWriter& json, std::string_view name, const Transform& local, MeshId mesh,
                 std::span<const NodeId> children) {
    if (!name.empty())
        json.member("name", name);
    if (local.states(Transform::matrixPart)) {
        const Mat4 matrix = local.matrix();
        json.key("matrix").beginArray();
        for (int i = 0; i < 16; ++i)
            json.value(matrix[i / 4][i % 4]);
        json.endArray();
    } else {
        const auto [translation, rotation, scale] = local.trs();
        if (local.states(Transform::translationPart))
            json.member("translation", translation);
        if (local.states(Transform::rotationPart))
            json.member("rotation", Vec4(rotation.x, rotation.y, rotation.z, rotation.w));
        if (local.states(Transform::scalePart))
            json.member("scale", scale);
    }
    if (mesh)
        json.member("mesh", mesh.index);
    if (!children.empty())
        writeValue(json.key("children"), children);
}

std::string fieldsText(const NodeRow& row, const NodeTraits& traits, const Context& context) {
    std::string text;
    JsonWriter json(text);
    writeBasics(json.beginObject(), row.name, row.local, row.mesh, row.children);
    FieldWriter<NodeTraits> io(text, json, traits, context);
    bindFields(io);
    bindExtras(io);
    json.endObject();
    if (traits.extras.empty())
        return text;
    JsonParser parser;
    const Json& ours = parser.parse(text)["extras"];
    std::string extras = traits.extras;
    if (ours && !extras.starts_with('{'))
        throw Error("node '{}': its extras are not a JSON object, so nothing can be stored beside them", row.name);
    for (const Json& member : ours)
        extras = withMember(extras, member.key(), member.text());
    return withMember(text, "extras", extras);
}

/// The source without what the new traits leave no room for.
std::string prunedSource(const Json& object, const NodeTraits& before, const NodeTraits& after) {
    std::string source(object.text());
    for (const Json& extension : object["extensions"]) {
        const bool countsInstances = extension.key() == "EXT_instance_features";
        if ((!hasFields(extension) && !after.foreign) || (countsInstances && after.instances.empty()) ||
            (extension.key() == "KHR_audio_emitter" && before.emitters != after.emitters))
            source = withMember(source, std::array<std::string_view, 2>{"extensions", extension.key()}, "");
    }
    return source;
}

} // namespace

void readNode(const Json& object, const Context& context, NodeRow& row) {
    const ValueReader values(object);
    row.name.clear();
    row.mesh = {};
    row.children.clear();
    Trs trs;
    unsigned parts = 0;
    std::array<double, 16> m{};
    bool plain = true;
    for (const Json& member : values.object(object)) {
        const std::string_view key = stated(member) ? member.key() : "";
        if (key == "name") {
            values.read(member, row.name);
            plain = plain && !row.name.empty();
        } else if (key == "translation") {
            values.read(member, trs.translation);
            parts |= Transform::translationPart;
        } else if (key == "rotation") {
            Vec4 q;
            values.read(member, q);
            trs.rotation = Quat(q.w, q.x, q.y, q.z);
            parts |= Transform::rotationPart;
        } else if (key == "scale") {
            values.read(member, trs.scale);
            parts |= Transform::scalePart;
        } else if (key == "matrix") {
            values.numbers(member, m);
            parts |= Transform::matrixPart;
        } else if (key == "mesh") {
            values.read(member, row.mesh);
        } else if (key == "children") {
            values.read(member, row.children);
        } else {
            plain = false;
        }
    }
    if ((parts & Transform::matrixPart) != 0) {
        row.local =
            Transform(Mat4(m[0], m[1], m[2], 0, m[4], m[5], m[6], 0, m[8], m[9], m[10], 0, m[12], m[13], m[14], 1));
        plain = plain && parts == Transform::matrixPart && Vec4(m[3], m[7], m[11], m[15]) == Vec4(0, 0, 0, 1);
    } else {
        row.local = Transform(trs, parts);
    }
    row.traits = plain ? nullptr : readTraits(object, values, context);
}

void storeNode(NodeRow& row, NodeColumns& columns, size_t index) {
    columns.names[index] = std::move(row.name);
    columns.locals[index] = row.local;
    columns.meshes[index] = row.mesh;
    columns.traits[index] = std::move(row.traits);
}

void writePlainNode(JsonWriter& json, std::string_view name, const Transform& local, MeshId mesh,
                    std::span<const NodeId> children) {
    writeBasics(json.beginObject(), name, local, mesh, children);
    json.endObject();
}

std::string_view nodeText(const Nodes& nodes, NodeId node, const Context& context, std::string& scratch) {
    const NodeTraits& traits = nodes.traits(node);
    // An inherited material is stored by a name that may have changed.
    if (nodes.state(node) == RowState::unchanged && !traits.material)
        return nodes.source(node);
    const NodeRow row{nodes.name(node), nodes.local(node), nodes.mesh(node), nodes.children(node).toVector()};
    scratch = fieldsText(row, traits, context);
    if (!nodes.hasTraits(node) || nodes.source(node).empty())
        return scratch;

    JsonParser parser;
    const Json& object = parser.parse(nodes.source(node));
    NodeRow old;
    readNode(object, context, old);
    if (!old.traits)
        return scratch;
    const std::string source = prunedSource(object, *old.traits, traits);
    scratch = editedSource(source, fieldsText(old, *old.traits, context), scratch);
    return scratch;
}

} // namespace scene::gltf
