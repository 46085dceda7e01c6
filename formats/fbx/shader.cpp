#include "formats/fbx/shader.h"

namespace scene::fbx {
namespace {

std::string plainName(std::string_view property) {
    std::string name = toLower(property.substr(property.rfind('|') + 1));
    std::erase(name, '_');
    return name;
}

std::string mapName(std::string_view property) {
    std::string name = plainName(property);
    for (const std::string_view lead : {"texmap", "tex"})
        if (name.starts_with(lead))
            name.erase(0, lead.size());
    for (const std::string_view end : {"map", "shader"})
        if (name.ends_with(end))
            name.resize(name.size() - end.size());
    return name;
}

} // namespace

Shader::Shader(const Object& material, Textures& textures, std::span<const std::string_view> texCoordNames) {
    // Those without a group are FBX's own, which only approximate a program's material.
    for (const Record& property : material.properties())
        if (const std::string_view name = property.value().text(); name.find('|') != std::string_view::npos)
            parameters_.emplace(plainName(name), &property);
    for (const auto& [texture, property] : material.links) {
        const std::string name = mapName(property);
        // Stingray links the light of its viewport too, and 3ds Max each map once more by number.
        const bool foreign = name.ends_with("cube") || name == "brdflut" || name.starts_with("mapm");
        if (foreign || number({name + "mapon", "use" + name + "map"}, 1) == 0)
            continue;
        for (const Object* file : Textures::filesOf(*texture)) {
            phong::Map map = textures.mapOf(*file, texCoordNames);
            if (has("uvscale")) {
                map.scale = Vec2(color({"uvscale"}, 1));
                map.offset = Vec2(color({"uvoffset"}, 0));
            }
            references.push_back(map.reference);
            maps_.emplace(name, std::move(map));
        }
    }
}

const Record* Shader::find(Names names) const {
    for (const std::string_view name : names)
        if (const auto found = parameters_.find(name); found != parameters_.end())
            return found->second;
    return nullptr;
}

double Shader::number(Names names, double otherwise, size_t part) const {
    const Record* found = find(names);
    const Value value = found ? found->value(firstValue + part) : Value();
    return value.type != 0 && std::isfinite(value.number()) ? value.number() : otherwise;
}

Vec3 Shader::color(Names names, double otherwise) const {
    const double red = number(names, otherwise);
    return {red, number(names, red, 1), number(names, red, 2)};
}

phong::Map Shader::map(Names names) const {
    for (const std::string_view name : names)
        if (const auto found = maps_.find(name); found != maps_.end())
            return found->second;
    return {};
}

} // namespace scene::fbx
