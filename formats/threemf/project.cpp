#include "formats/threemf/project.h"

#include "formats/threemf/xml.h"

#include <algorithm>

namespace scene::threemf {
namespace {

std::string_view valueOf(pugi::xml_node element, const char* key) {
    return element.find_child_by_attribute("metadata", "key", key).attribute("value").value();
}

Volume volumeOf(pugi::xml_node element) {
    const std::string_view type =
        element.attribute("subtype") ? element.attribute("subtype").value() : valueOf(element, "volume_type");
    // The first versions knew only modifiers.
    return {std::string(valueOf(element, "name")),
            type.empty() ? valueOf(element, "modifier") != "1" : type == "ModelPart" || type == "normal_part",
            type == "NegativeVolume" || type == "negative_part"};
}

} // namespace

Project::Project(const Package& package) {
    for (const char* name : {"Metadata/Slic3r_PE_model.config", "Metadata/model_settings.config"}) {
        if (!package.has(name))
            continue;
        const Document document(package, name);
        for (const pugi::xml_node object : document.root().children("object")) {
            Settings& settings = objects_[object.attribute("id").as_uint()] = {std::string(valueOf(object, "name"))};
            for (const pugi::xml_node element : object) {
                const Volume volume = volumeOf(element);
                if (element.attribute("lastid") && !volume.solid)
                    settings.ranges.push_back(
                        {numberOf<uint32_t>(element, "firstid"), numberOf<uint32_t>(element, "lastid"), volume});
                else if (localName(element.name()) == "part" && !element.attribute("lastid"))
                    settings.parts[element.attribute("id").as_uint()] = volume;
            }
            std::ranges::stable_sort(settings.ranges, {}, &Range::first);
        }
    }
}

const Settings& Project::of(uint32_t object) const {
    static const Settings none;
    const auto found = objects_.find(object);
    return found == objects_.end() ? none : found->second;
}

bool isSolid(pugi::xml_node object) {
    const pugi::xml_node modifier = childNamed(object, "metadatagroup").find_child([](pugi::xml_node setting) {
        const std::string_view name = setting.attribute("name").value();
        return (name == "cura:infill_mesh" || name == "cura:cutting_mesh" || name == "cura:anti_overhang_mesh") &&
               setting.text().as_bool();
    });
    return !modifier && std::string_view(object.attribute("type").value()) != "other";
}

} // namespace scene::threemf
