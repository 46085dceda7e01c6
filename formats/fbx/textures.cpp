#include "formats/fbx/textures.h"

#include "formats/fbx/euler.h"
#include "formats/io/uri.h"

#include <glm/gtc/quaternion.hpp>

#include <algorithm>

namespace scene::fbx {
namespace {

/// The parts of one shader graph that are looked at.
constexpr size_t mostParts = 64;

/// The file that a texture or a video names. 3ds Max's shaders have theirs in a property.
std::string_view fileNameOf(const Object& object) {
    for (const std::string_view key : {"RelativeFilename", "FileName", "Filename"})
        if (const std::string_view name = object.record[key].value().text(); !name.empty())
            return name;
    for (const Record& property : object.properties())
        if (toLower(property.value().text()).ends_with("|filename"))
            return property.value(firstValue).text();
    return {};
}

std::string referenceOf(const Object& texture) {
    const std::vector<const Object*> videos = texture.parts("Video");
    const std::string_view stored = videos.empty() ? "" : fileNameOf(*videos.front());
    const bool embeds = !videos.empty() && !videos.front()->record["Content"].value().data.empty();
    return std::string(!stored.empty() && (embeds || fileNameOf(texture).empty()) ? stored : fileNameOf(texture));
}

/// A text file has it in base64, in pieces.
Bytes contentOf(const Record& content) {
    std::string bytes;
    for (const Value& piece : content.values)
        if (piece.type == 'S')
            bytes += asText(gltf::dataOf(fmt::format("data:;base64,{}", piece.data)));
        else
            bytes += piece.data;
    return Bytes::owning(std::move(bytes));
}

Vec2 pairOf(const Record& record, double otherwise) {
    return record.values.size() == 2 ? Vec2(record.value(0).number(), record.value(1).number()) : Vec2(otherwise);
}

} // namespace

Textures::Textures(const Document& document, Scene& scene, const Locator& locator, Notes& notes)
    : dialect_(document.dialect()), images_(scene, locator, notes) {
    // Of several videos with one file, only one holds it.
    for (const Object* video : document.all("Video"))
        if (const Record* content = &video->record["Content"]; !content->value().data.empty()) {
            const std::string name(fileNameOf(*video));
            images_.embed(name, name, LazyBytes([content] { return contentOf(*content); }));
        }
}

std::vector<const Object*> Textures::filesOf(const Object& texture) {
    std::vector<const Object*> files;
    std::vector<const Object*> parts{&texture};
    for (size_t index = 0; index < parts.size(); ++index) {
        const Object& part = *parts[index];
        if (part.is("Texture") && !referenceOf(part).empty())
            files.push_back(&part);
        else if (part.is("Texture") || part.is("LayeredTexture"))
            for (const Object::Link& link : part.links)
                if (parts.size() < mostParts)
                    parts.push_back(link.object);
    }
    return files;
}

int Textures::texCoordOf(const Object& file, std::span<const std::string_view> names) {
    const auto named = std::ranges::find(names, file.text("UVSet"));
    return named == names.end() || named->empty() ? 0 : static_cast<int>(named - names.begin());
}

phong::Map Textures::mapOf(const Object& file, std::span<const std::string_view> texCoordNames) const {
    const auto wrap = [&](const std::string& mode) {
        // FBX cannot mirror, so we write that beside the mode.
        return file.number(mode) != 0 ? Wrap::clamp : file.number(mode + "Mirrors") != 0 ? Wrap::mirror : Wrap::repeat;
    };
    phong::Map map{.reference = referenceOf(file),
                   .offset = file.states("Translation") ? Vec2(file.vector("Translation"))
                                                        : pairOf(file.record["ModelUVTranslation"], 0),
                   .scale =
                       file.states("Scaling") ? Vec2(file.vector("Scaling")) : pairOf(file.record["ModelUVScaling"], 1),
                   .radians = file.vector("Rotation").z,
                   .wrapS = wrap("WrapModeU"),
                   .wrapT = wrap("WrapModeV"),
                   .texCoord = texCoordOf(file, texCoordNames),
                   .nearest = file.number("NearestFilter") != 0};
    if (!std::isfinite(map.offset.x + map.offset.y + map.scale.x + map.scale.y + map.radians))
        throw Error("the transform of the texture '{}' is not finite", file.name());
    // Blender states where the picture lies among the coordinates, and its angle in radians.
    if (dialect_ == Dialect::blender)
        map.offset = -Vec2(fromDegrees({0, 0, glm::degrees(map.radians)}) * Vec3(map.scale * map.offset, 0));
    else
        map.radians = glm::radians(map.radians);
    return map;
}

} // namespace scene::fbx
