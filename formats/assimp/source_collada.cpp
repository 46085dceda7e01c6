#include "formats/assimp/collada_counts.h"
#include "formats/assimp/source.h"
#include "formats/common/axes.h"
#include "formats/common/lines.h"

#include <glm/trigonometric.hpp>
#include <pugixml.hpp>

#include <algorithm>

namespace scene::assimp {
namespace {

double numberIn(pugi::xml_node parent, const char* name) {
    return parent.child(name).text().as_double();
}

/// Any two of the horizontal extent, the vertical extent and their ratio may be stated.
std::optional<Camera> readCamera(pugi::xml_node element) {
    const pugi::xml_node optics = element.child("optics").child("technique_common").first_child();
    const bool perspective = std::string_view(optics.name()) == "perspective";
    const auto extent = [&](const char* angle, const char* size) {
        return perspective ? std::tan(glm::radians(numberIn(optics, angle)) / 2) : numberIn(optics, size);
    };
    const double x = extent("xfov", "xmag");
    const double y = extent("yfov", "ymag");
    const double aspect = x > 0 && y > 0 ? x / y : numberIn(optics, "aspect_ratio");
    const double height = y > 0 ? y : x / (aspect > 0 ? aspect : 1);
    if (!(height > 0))
        return {};
    Camera camera{.name = element.attribute("name").value()};
    const double zNear = numberIn(optics, "znear");
    const double zFar = numberIn(optics, "zfar");
    if (perspective)
        camera.perspective = {2 * std::atan(height), aspect, zNear, zFar};
    else
        camera.orthographic = {height * (aspect > 0 ? aspect : 1), height, zNear, zFar};
    return camera;
}

/// Collects the names of nodes and geometry, and the nodes' cameras.
class Survey : public pugi::xml_tree_walker {
public:
    Survey(pugi::xml_node root, Source& source) : source_(source) {
        for (const pugi::xml_node library : root.children("library_cameras"))
            for (const pugi::xml_node element : library.children("camera"))
                if (const std::optional<Camera> camera = readCamera(element))
                    camerasByUrl_[std::string("#") + element.attribute("id").value()] = *camera;
    }

    bool for_each(pugi::xml_node& element) override {
        const std::string_view kind = element.name();
        // Assimp 5.2 misreads many kinds of list that start with a space.
        if (const std::string_view text = element.text().get(); trimmed(text).begin() != text.begin())
            edited = element.text().set(std::string(trimmed(text)).c_str());
        if (kind != "node" && kind != "geometry")
            return true;
        // Assimp drops the name of a node that has nothing else to go by.
        if (!element.attribute("id") && !element.attribute("sid")) {
            element.append_attribute("id") = fmt::format("unnamed-{}", source_.names.size()).c_str();
            source_.names[element.attribute("id").value()] = "";
            edited = true;
        }
        const char* id = element.attribute("id").as_string(element.attribute("sid").value());
        if (const pugi::xml_attribute name = element.attribute("name"))
            source_.names[id] = name.value();
        const auto camera = camerasByUrl_.find(element.child("instance_camera").attribute("url").value());
        if (camera != camerasByUrl_.end())
            source_.cameras[id] = camera->second;
        return true;
    }

    bool edited = false;

private:
    Source& source_;
    std::unordered_map<std::string, Camera> camerasByUrl_;
};

struct TextWriter : pugi::xml_writer {
    void write(const void* data, size_t size) override { text.append(static_cast<const char*>(data), size); }
    std::string text;
};

void readFrame(pugi::xml_node asset, Source& source) {
    if (const pugi::xml_attribute meter = asset.child("unit").attribute("meter")) {
        // Some exporters write it with their locale's decimal comma.
        std::string text = meter.value();
        std::ranges::replace(text, ',', '.');
        source.units = std::strtod(text.c_str(), nullptr);
    }
    if (const std::string up = toLower(trimmed(asset.child_value("up_axis"))); !up.empty())
        source.axes = yUpFrom(up.front());
}

} // namespace

Source inspectCollada(const Bytes& bytes) {
    pugi::xml_document document;
    const pugi::xml_parse_result parsed = document.load_buffer(bytes.data(), bytes.size());
    if (!parsed)
        throw Error("line {}: broken XML: {}", 1 + std::ranges::count(asText(bytes).substr(0, parsed.offset), '\n'),
                    parsed.description());
    pugi::xml_node root = document.child("COLLADA");
    if (!root)
        throw Error("not a COLLADA file: its root is <{}>", document.document_element().name());

    Source source{.bytes = bytes, .replacesRoot = true, .oneAnimation = !root.child("library_animation_clips")};
    readFrame(root.child("asset"), source);
    Survey survey(root, source);
    root.traverse(survey);
    if (mendCounts(root) || survey.edited || parsed.encoding != pugi::encoding_utf8) {
        TextWriter writer;
        document.save(writer, "", pugi::format_raw);
        source.bytes = Bytes::owning(std::move(writer.text));
    }
    return source;
}

} // namespace scene::assimp
