#include "formats/image/image.h"
#include "formats/io/names.h"
#include "tools/common/text.h"
#include "tools/scene-collect-materials/commands.h"

#include <map>

namespace scene::materials {
namespace {

struct Found {
    /// The materials that use it.
    std::vector<std::string> users;
    std::optional<Bytes> bytes;
    std::string format;
    std::optional<PixelSize> size;
    Path written;
};

std::map<ImageId, Found> findImages(const cli::Job& job) {
    std::map<ImageId, Found> images;
    if (!job.hasSelection() && job.run.stage.empty())
        for (const ImageId image : job.scene.images.ids())
            images[image] = {};
    for (const MaterialUse& use : selectedMaterials(job))
        for (const ImageId image : imagesOf(job.scene, use.id))
            images[image].users.push_back(labelOf(job.scene.materials, use.id));
    for (auto& [image, found] : images) {
        try {
            found.bytes = bytesOf(job.scene, image);
        } catch (const Error&) {
            continue;
        }
        found.format = extensionFor(mediaTypeOf(*found.bytes)).substr(1);
        found.size = imageSize(*found.bytes);
    }
    return images;
}

/// The label as a file name, with the extension that the content calls for.
std::string fileNameFor(std::string_view label, const std::string& format, FileNames& names) {
    const Path name = safeFileName(label);
    const std::string stated = lowerExtension(name);
    const bool fits = stated == '.' + format || (stated == ".jpeg" && format == "jpg");
    return fits ? names.take(name.stem().native(), name.extension().native()) : names.take(name.native(), '.' + format);
}

void writeJson(JsonWriter& json, const Scene& scene, const std::map<ImageId, Found>& images) {
    json.key("textures").beginArray();
    for (const auto& [image, found] : images) {
        json.beginObject()
            .member("image", image.index)
            .member("name", imageLabel(scene, image))
            .member("missing", !found.bytes);
        if (found.bytes)
            json.member("format", found.format).member("bytes", found.bytes->size());
        if (found.size)
            json.member("width", found.size->width).member("height", found.size->height);
        if (!found.written.empty())
            json.member("path", found.written.native());
        json.key("users").beginArray();
        for (const std::string& user : found.users)
            json.value(user);
        json.endArray().endObject();
    }
    json.endArray();
}

std::string table(const Scene& scene, const std::map<ImageId, Found>& images) {
    std::vector<std::vector<std::string>> rows{{"INDEX", "FILE", "FORMAT", "SIZE", "BYTES", "USERS"}};
    for (const auto& [image, found] : images)
        rows.push_back({std::to_string(image.index),
                        found.written.empty() ? imageLabel(scene, image) : found.written.native(),
                        found.bytes ? found.format : "missing",
                        found.size ? fmt::format("{}x{}", found.size->width, found.size->height) : "",
                        found.bytes ? grouped(found.bytes->size()) : "", joinedWithCommas(found.users)});
    return images.empty() ? "No textures.\n" : cli::alignedTable(rows);
}

void reportTextures(cli::Job& job) {
    std::map<ImageId, Found> images = findImages(job);
    if (const cli::Run& run = job.run; !run.outDir.empty()) {
        const Path folder = run.inputs.size() == 1 ? run.outDir : Path(job.output).replace_extension();
        FileNames names;
        for (auto& [image, found] : images) {
            if (!found.bytes) {
                job.status = cli::checkFailed;
                continue;
            }
            found.written = folder / fileNameFor(imageLabel(job.scene, image), found.format, names);
            job.files.add(found.written, {*found.bytes});
        }
        job.output.clear();
    }
    writeJson(job.json, job.scene, images);
    job.text = table(job.scene, images);
}

} // namespace

void declareTextures(cli::Tool& tool) {
    tool.command("textures", "Lists the images and, with --out-dir, writes them out byte for byte",
                 {"scene-collect-materials textures town.glb --out-dir textures",
                  "scene-collect-materials textures town.glb"})
        .reports(reportTextures);
}

} // namespace scene::materials
