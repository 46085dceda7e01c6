#include "libscene/core/gltf/header.h"

#include "libscene/base/json_edit.h"
#include "libscene/core/gltf/extensions.h"
#include "libscene/core/gltf/fields.h"

#include <cmath>

namespace scene::gltf {

// Not in an unnamed namespace, where FieldReader and FieldWriter could not find it.
static void bindFields(FieldsOf<GeoOrigin> auto& io) {
    io.required("position", &GeoOrigin::position);
    io.field("degrees", &GeoOrigin::degrees);
    io.field("crs", &GeoOrigin::crs);
    io.field("height", &GeoOrigin::height);
    io.field("axes", &GeoOrigin::axes);
}

namespace {

struct Header {
    StageId defaultStage;
    std::optional<GeoOrigin> geoOrigin;
};

/// Readers of version 1 take the origin to be at sea level, with north along -Z and the map in degrees, metres or feet.
bool needsVersion2(const GeoOrigin& origin) {
    const Vec4 axes = origin.axes.value_or(Vec4(1, 0, 0, -1));
    const bool northUp = axes.x > 0 && axes.y == 0 && axes.z == 0 && axes.w < 0;
    const bool nominal = axes.x == -axes.w && (axes.x == 1 || std::abs(axes.x - 0.3048) < 1e-6);
    return origin.height != 0 || !northUp || !(origin.degrees || nominal);
}

void bindHeader(FieldsOf<Header> auto& io) {
    io.field("scene", &Header::defaultStage);
    const int version = io.reading || (io.row.geoOrigin && needsVersion2(*io.row.geoOrigin)) ? 2 : storedVersion;
    io.extras([&] { io.stored([&] { io.object("geoOrigin", &Header::geoOrigin); }, version); });
}

Header readFields(const Json& object) {
    Header header;
    const ValueReader values(object);
    const Context context;
    FieldReader<Header> io(object, header, values, context);
    bindHeader(io);
    return header;
}

std::string fieldsText(const Header& header) {
    std::string text;
    JsonWriter json(text);
    const Context context;
    FieldWriter<Header> io(text, json.beginObject(), header, context);
    bindHeader(io);
    json.endObject();
    return text;
}

bool contains(std::span<const std::string> names, std::string_view name) {
    return std::ranges::find(names, name) != names.end();
}

/// Empty for no names, since glTF has no empty arrays.
std::string listText(const std::vector<std::string>& names) {
    std::string text;
    JsonWriter json(text);
    if (!names.empty())
        writeValue(json, names);
    return text;
}

void writeWithout(JsonWriter& json, const Json& value, std::span<const std::string> names) {
    if (value.key() == "extras" || !(value.isObject() || value.isArray())) {
        json.raw(value.text());
    } else if (value.isArray()) {
        json.beginArray();
        for (const Json& element : value)
            writeWithout(json, element, names);
        json.endArray();
    } else {
        const auto dropped = [&](const Json& extension) { return contains(names, extension.key()); };
        json.beginObject();
        for (const Json& member : value) {
            bool emptied = member.key() == "extensions" && member.size() > 0;
            for (const Json& extension : member)
                emptied = emptied && dropped(extension);
            if (!emptied && !(value.key() == "extensions" && dropped(member)))
                writeWithout(json.key(member.key()), member, names);
        }
        json.endObject();
    }
}

std::string withList(std::string_view header, std::string_view key, const NameSet& added, const NameSet& dropped) {
    JsonParser parser;
    const std::vector<std::string> old = stringsOf(parser.parse(header)[key]);
    std::vector<std::string> names = old;
    for (const std::string& name : added)
        if (!contains(names, name))
            names.push_back(name);
    std::erase_if(names, [&](const std::string& name) { return dropped.contains(name); });
    return names == old ? std::string(header) : withMember(header, key, listText(names));
}

} // namespace

std::vector<std::string> stringsOf(const Json& array) {
    std::vector<std::string> strings;
    for (const Json& element : array)
        strings.emplace_back(element.string());
    return strings;
}

NameSet declaredExtensions(const Scene& scene) {
    NameSet declared(scene.requiredExtensions.begin(), scene.requiredExtensions.end());
    // Making a parser costs more than a small file's header, and each file of a batch asks several times.
    thread_local JsonParser parser;
    for (const Json& name : parser.parse(scene.source)["extensionsUsed"])
        declared.emplace(name.string());
    return declared;
}

void readHeader(const Json& header, Scene& scene) {
    const Json& version = header["asset"]["version"];
    if (!version)
        throw Error("not glTF: it has no /asset/version");
    if (!(version.isString() ? version.string() : version.text()).starts_with('2'))
        throw Error(At("/asset/version"), "this is glTF {:.20}, and only version 2 is read", version.text());
    Header fields = readFields(header);
    scene.defaultStage = fields.defaultStage;
    scene.geoOrigin = std::move(fields.geoOrigin);
    scene.requiredExtensions = stringsOf(header["extensionsRequired"]);
}

std::string headerText(const Scene& scene) {
    const std::string_view source =
        scene.source.empty() ? R"({"asset":{"version":"2.0","generator":"scene-tools"}})" : scene.source;
    Header now{scene.defaultStage, scene.geoOrigin};
    if (now.defaultStage && scene.stages.removed(now.defaultStage))
        now.defaultStage = scene.stage;
    JsonParser parser;
    return editedSource(source, fieldsText(readFields(parser.parse(source))), fieldsText(now));
}

std::string withExtensionLists(std::string header, const Scene& scene, const NameSet& added, const NameSet& dropped) {
    const NameSet required(scene.requiredExtensions.begin(), scene.requiredExtensions.end());
    NameSet used = added;
    used.insert(required.begin(), required.end());
    NameSet optional = dropped;
    JsonParser parser;
    for (const std::string& name : stringsOf(parser.parse(header)["extensionsRequired"]))
        if (!required.contains(name))
            optional.insert(name);
    header = withList(header, "extensionsUsed", used, dropped);
    return withList(header, "extensionsRequired", required, optional);
}

std::string withoutExtensions(std::string_view file, std::span<const std::string> names) {
    JsonParser parser;
    const Json& root = parser.parse(file);
    for (const std::string& name : stringsOf(root["extensionsUsed"]))
        if (contains(names, name) && (name.ends_with("_compression") || extensionNamed(name).has(Extension::essential)))
            throw Error("{} cannot be dropped, because the file's own data depends on it", name);
    std::string text;
    JsonWriter json(text);
    writeWithout(json, root, names);
    const NameSet dropped(names.begin(), names.end());
    return withList(withList(text, "extensionsUsed", {}, dropped), "extensionsRequired", {}, dropped);
}

} // namespace scene::gltf
