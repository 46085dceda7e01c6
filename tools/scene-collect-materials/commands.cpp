#include "tools/scene-collect-materials/commands.h"

#include "formats/io/uri.h"

#include <fmt/ranges.h>

#include <algorithm>

namespace scene::materials {

std::vector<MaterialUse> selectedMaterials(const cli::Job& job) {
    if (job.hasSelection() || !job.run.stage.empty())
        return collectMaterials(job.scene, job.branches());
    std::vector<MaterialUse> all;
    for (const MaterialId id : job.scene.materials.ids())
        all.push_back({id});
    for (MaterialUse& use : collectMaterials(job.scene, allHierarchies(job.scene)))
        all[use.id.index] = std::move(use);
    return all;
}

std::string imageLabel(const Scene& scene, ImageId image) {
    const Image& row = scene.images[image];
    if (const std::string path = gltf::percentDecoded(row.data.uri); !path.empty() && path != "data:")
        return path.substr(path.find_last_of("/\\") + 1);
    return row.name.empty() ? fmt::format("image_{}", image.index) : row.name;
}

std::vector<ImageId> imagesOf(const Scene& scene, MaterialId material) {
    std::vector<ImageId> images;
    for (const TextureId id : texturesOf(scene.materials[material]))
        for (const ImageId image : {scene.textures[id].image, scene.textures[id].webp, scene.textures[id].ktx2})
            if (image && std::find(images.begin(), images.end(), image) == images.end())
                images.push_back(image);
    return images;
}

std::string joinedWithCommas(std::span<const std::string> words) {
    return fmt::format("{}", fmt::join(words, ", "));
}

} // namespace scene::materials
