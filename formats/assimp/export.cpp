#include "formats/assimp/export.h"

#include "formats/assimp/assemble.h"
#include "formats/assimp/fbx_records.h"
#include "formats/export/losses.h"
#include "formats/export/names.h"

#include <assimp/Exporter.hpp>

#include <algorithm>
#include <cstring>

namespace scene::assimp {
namespace {

std::string run(const aiScene& scene, const char* format) {
    Assimp::Exporter exporter;
    const aiExportDataBlob* blob = exporter.ExportToBlob(&scene, format);
    if (!blob)
        throw Error("{}", exporter.GetErrorString());
    return {static_cast<const char*>(blob->data), blob->size};
}

/// Gives each image that is asked for a file name of its own.
class ImageFiles {
public:
    /// The names start with `prefix`.
    ImageFiles(const Scene& scene, std::string prefix) : scene_(scene), prefix_(std::move(prefix)) {}

    std::string operator()(ImageId image) {
        std::string& name = names_[image];
        if (name.empty()) {
            const Bytes content = bytesOf(scene_, image);
            const Path wanted = imageFileName(scene_, image, content);
            name = prefix_ + unique_.take(wanted.stem()) + wanted.extension().native();
            files[name] = content;
        }
        return name;
    }

    std::map<std::string, Bytes> files;

private:
    const Scene& scene_;
    std::string prefix_;
    std::map<ImageId, std::string> names_;
    UniqueNames unique_;
};

aiTexture* textureFor(const std::string& name, const Bytes& content) {
    auto* texture = new aiTexture();
    texture->mFilename = name;
    texture->mWidth = static_cast<unsigned>(content.size());
    texture->pcData = new aiTexel[content.size() / sizeof(aiTexel) + 1];
    std::memcpy(static_cast<void*>(texture->pcData), content.data(), content.size());
    return texture;
}

/// Assimp writes the time of day, and the same scene must give the same bytes.
void resetColladaDate(std::string& file) {
    constexpr std::string_view date = "1970-01-01T00:00:00";
    for (const std::string_view tag : {"<created>", "<modified>"})
        if (const size_t place = file.find(tag); place != std::string::npos)
            file.replace(place + tag.size(), date.size(), date);
}

helper::Exported exportFbx(const Scene& scene, const Snapshot& snapshot) {
    ImageFiles images(scene, "");
    const std::unique_ptr<aiScene> result = assemble(scene, snapshot, true, std::ref(images));
    std::vector<aiTexture*> textures;
    textures.reserve(images.files.size());
    for (const auto& [name, content] : images.files)
        textures.push_back(textureFor(name, content));
    handOver(textures, result->mTextures, result->mNumTextures);
    result->mMetaData = new aiMetadata();
    // FBX counts in centimetres for each unit.
    result->mMetaData->Add("UnitScaleFactor", 100.0);
    result->mMetaData->Add("OriginalUnitScaleFactor", 100.0);
    return {Bytes::owning(mendFbx(run(*result, "fbx")))};
}

helper::Exported exportCollada(const Scene& scene, const Snapshot& snapshot, const Path& path) {
    ImageFiles images(scene, sideFileName(path, "."));
    const auto reference = [&, possible = canHaveSideFiles(path)](ImageId image) {
        return possible ? images(image) : "";
    };
    std::string file = run(*assemble(scene, snapshot, false, reference), "collada");
    resetColladaDate(file);
    return {Bytes::owning(std::move(file)), images.files};
}

bool floatsLoseMillimetres(const Snapshot::Item& item) {
    return glm::distance(Vec3(Vec3f(item.local[3])), Vec3(item.local[3])) > 1e-3;
}

} // namespace

helper::Exported exportScene(const Scene& scene, const Path& path, const WriteOptions& options, Notes& notes) {
    const Snapshot snapshot(scene);
    const bool fbx = options.format == "fbx";
    const bool textures = fbx || canHaveSideFiles(path);
    noteLosses(scene, snapshot, fbx ? "FBX" : "DAE",
               {.hierarchy = true,
                .vertexColors = true,
                .materials = true,
                .baseColorTextures = textures,
                .normalAndEmissiveTextures = textures},
               notes);
    if (std::ranges::any_of(snapshot.items, floatsLoseMillimetres))
        notes.emplace_back("nodes far from the origin move by over a millimetre, as their positions become floats");
    return fbx ? exportFbx(scene, snapshot) : exportCollada(scene, snapshot, path);
}

} // namespace scene::assimp
