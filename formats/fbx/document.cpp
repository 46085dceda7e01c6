#include "formats/fbx/document.h"

#include "libscene/base/error.h"

#include <algorithm>
#include <array>

namespace scene::fbx {
namespace {

constexpr uint32_t oldestVersion = 7100;

Record readSupported(std::string_view file) {
    const uint32_t version = versionOf(file);
    if (version == 0)
        throw Error("not an FBX file: it states no version");
    if (version < oldestVersion)
        throw Error("FBX version {} is too old to read; export it again as FBX 2011 ({}) or later", version,
                    oldestVersion);
    return readRecords(file);
}

} // namespace

Vec3 vectorOf(const Record& property) {
    const auto part = [&](size_t axis) { return property.value(firstValue + axis).number(); };
    return {part(0), part(1), part(2)};
}

std::string unescaped(std::string_view text) {
    static constexpr std::array<std::pair<std::string_view, char>, 3> entities{
        {{"&quot;", '"'}, {"&cr;", '\r'}, {"&lf;", '\n'}}};
    std::string plain;
    while (!text.empty()) {
        const auto* entity =
            std::ranges::find_if(entities, [&](const auto& each) { return text.starts_with(each.first); });
        plain += entity == entities.end() ? text.front() : entity->second;
        text.remove_prefix(entity == entities.end() ? 1 : entity->first.size());
    }
    return plain;
}

std::string Object::name() const {
    // A binary file has the class after the name, and a text file before it.
    const std::string_view both = record.value(1).text();
    if (const size_t end = both.find('\0'); end != std::string_view::npos)
        return std::string(both.substr(0, end));
    const size_t colons = both.find("::");
    return unescaped(colons == std::string_view::npos ? both : both.substr(colons + 2));
}

const Record* Object::find(std::string_view property) const {
    for (const Record* holder : {&record, &defaults_})
        for (const Record& entry : (*holder)["Properties70"].children)
            if (entry.value().text() == property)
                return &entry;
    return nullptr;
}

double Object::number(std::string_view property, double otherwise) const {
    const Record* entry = find(property);
    return entry ? entry->value(firstValue).number() : otherwise;
}

Vec3 Object::vector(std::string_view property, const Vec3& otherwise) const {
    const Record* entry = find(property);
    return entry ? vectorOf(*entry) : otherwise;
}

std::string_view Object::text(std::string_view property) const {
    const Record* entry = find(property);
    return entry ? entry->value(firstValue).text() : "";
}

bool Object::states(std::string_view property) const {
    return std::ranges::any_of(properties(), [&](const Record& entry) { return entry.value().text() == property; });
}

const Object* Object::linked(std::string_view property) const {
    const auto link = std::ranges::find(links, property, &Link::property);
    return link == links.end() ? nullptr : link->object;
}

std::vector<const Object*> Object::parts(std::string_view kind) const {
    std::vector<const Object*> found;
    for (const Link& link : links)
        if (link.property.empty() && link.object->is(kind))
            found.push_back(link.object);
    return found;
}

Document::Document(std::string_view file) : top_(readSupported(file)) {
    std::unordered_map<std::string_view, const Record*> templates;
    for (const Record& type : top_["Definitions"].children)
        templates.emplace(type.value().text(), &type["PropertyTemplate"]);
    objects_.try_emplace(0, top_, top_);
    for (const Record& record : top_["Objects"].children) {
        const auto defaults = templates.find(record.name);
        objects_.try_emplace(record.value().integer(), record,
                             defaults == templates.end() ? record : *defaults->second);
    }

    for (const Record& connection : top_["Connections"].children) {
        const auto part = objects_.find(connection.value(1).integer());
        const auto owner = objects_.find(connection.value(2).integer());
        if (part == objects_.end() || owner == objects_.end() || !connection.value().text().starts_with('O'))
            continue;
        const std::string_view property = connection.value(3).text();
        owner->second.links.push_back({&part->second, property});
        if (!property.empty())
            part->second.targets.push_back({&owner->second, property});
    }
}

std::string_view Document::application() const {
    for (const Record& entry : top_["FBXHeaderExtension"]["SceneInfo"]["Properties70"].children)
        if (entry.value().text() == "LastSaved|ApplicationName")
            return entry.value(firstValue).text();
    return {};
}

Dialect Document::dialect() const {
    const std::string_view creator = top_["FBXHeaderExtension"]["Creator"].value().text();
    const auto by = [&](std::string_view program) {
        return creator.starts_with(program) || application().starts_with(program);
    };
    if (by("Blender") || by("scene-tools"))
        return Dialect::blender;
    return by("FBX SDK") || by("Maya") || by("3ds Max") ? Dialect::autodesk : Dialect::unknown;
}

std::vector<const Object*> Document::all(std::string_view kind) const {
    std::vector<const Object*> found;
    for (const Record& record : top_["Objects"].children)
        if (const Object& object = objects_.at(record.value().integer()); &object.record == &record && object.is(kind))
            found.push_back(&object);
    return found;
}

} // namespace scene::fbx
