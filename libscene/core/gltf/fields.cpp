#include "libscene/core/gltf/fields.h"

#include "libscene/base/json_edit.h"

namespace scene::gltf {

Context::Context(const Scene& whole) : scene(&whole) {
    for (const bool removed : {false, true})
        for (const MaterialId material : whole.materials.ids())
            if (whole.materials.removed(material) == removed)
                materialsByName.emplace(whole.materials[material].name, material);
}

void ValueReader::fail(const Json& value, std::string_view cause) const {
    throw Error(At("{}", pointerTo(object_, value)), "{}", cause);
}

const Json& ValueReader::object(const Json& value) const {
    if (!value.isObject())
        fail(value, "must be an object");
    return value;
}

const Json& ValueReader::array(const Json& value) const {
    if (!value.isArray())
        fail(value, "must be an array");
    return value;
}

void ValueReader::numbers(const Json& value, std::span<double> out) const {
    if (!value.isArray() || value.size() != out.size())
        fail(value, fmt::format("must be {} numbers", out.size()));
    double* next = out.data();
    for (const Json& element : value)
        read(element, *next++);
}

uint64_t ValueReader::whole(const Json& value, uint64_t limit) const {
    const double number = value.number();
    if (!value.isNumber() || number < 0 || number > static_cast<double>(limit) ||
        number != static_cast<double>(static_cast<int64_t>(number)))
        fail(value, fmt::format("must be a whole number from 0 to {}, not {:.40}", limit, value.text()));
    return static_cast<uint64_t>(number);
}

void ValueReader::read(const Json& value, bool& out) const {
    if (value.type() != JsonType::boolean)
        fail(value, "must be true or false");
    out = value.boolean();
}

void ValueReader::read(const Json& value, double& out) const {
    if (!value.isNumber())
        fail(value, "must be a finite number");
    out = value.number();
}

void ValueReader::read(const Json& value, std::string& out) const {
    if (!value.isString())
        fail(value, "must be a string");
    out = value.string();
}

void ValueReader::read(const Json& value, Resource& out) const {
    if (value.string().starts_with("data:"))
        out.uri.append("data:");
    else
        read(value, out.uri);
}

void ValueReader::read(const Json& value, Attributes& out) const {
    for (const Json& member : object(value))
        read(member, out.emplace_back(Attribute{std::string(member.key())}).accessor);
}

void ValueReader::read(const Json& value, std::vector<DracoStream::Slot>& out) const {
    for (const Json& member : object(value))
        read(member, out.emplace_back(DracoStream::Slot{std::string(member.key())}).id);
}

void ValueReader::read(const Json& value, CoverageRange& out) const {
    if (stated(object(value)["min"]))
        read(value["min"], out.min);
    if (stated(value["max"]))
        read(value["max"], out.max);
}

bool holdsOthers(const Json& members, Words known) {
    if (!members.isObject())
        return stated(members);
    for (const Json& member : members)
        if (std::find(known.begin(), known.end(), member.key()) == known.end())
            return true;
    return false;
}

void writeValue(JsonWriter& json, const Resource& resource) {
    json.value(resource.uri);
}

void writeValue(JsonWriter& json, const Attributes& attributes) {
    json.beginObject();
    for (const Attribute& attribute : attributes)
        json.member(attribute.semantic, attribute.accessor.index);
    json.endObject();
}

void writeValue(JsonWriter& json, const std::vector<DracoStream::Slot>& slots) {
    json.beginObject();
    for (const DracoStream::Slot& slot : slots)
        json.member(slot.semantic, slot.id);
    json.endObject();
}

void writeValue(JsonWriter& json, const CoverageRange& range) {
    json.beginObject().member("min", range.min);
    if (range.max < infinity)
        json.member("max", range.max);
    json.endObject();
}

std::string editedSource(std::string_view source, std::string_view before, std::string_view after) {
    constexpr std::array<std::string_view, 3> sharedWithOthers{"extensions", "extras", "pbrMetallicRoughness"};
    return applyChanges(source, before, after, sharedWithOthers);
}

} // namespace scene::gltf
