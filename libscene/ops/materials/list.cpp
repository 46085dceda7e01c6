#include "libscene/base/percent_encoding.h"
#include "libscene/ops/materials/scope.h"
#include "libscene/query/fingerprint.h"
#include "libscene/query/image_uses.h"

#include <algorithm>
#include <map>

namespace scene {

using gltf::Kind;

std::vector<MaterialUse> materialsIn(const Scene& scene, const MaterialScope& scope) {
    if (scope)
        return collectMaterials(scene, *scope);
    std::vector<MaterialUse> all;
    for (const MaterialId id : scene.materials.ids())
        all.push_back({id});
    for (MaterialUse& use : collectMaterials(scene, allHierarchies(scene)))
        all[use.id.index] = std::move(use);
    return all;
}

std::vector<ImageId> storedImagesOf(const Scene& scene, MaterialId material) {
    std::vector<ImageId> images;
    for (const TextureId id : texturesOf(scene.materials[material]))
        for (const ImageId image : imagesOf(scene.textures[id]))
            if (std::find(images.begin(), images.end(), image) == images.end())
                images.push_back(image);
    return images;
}

std::string labelOf(const Scene& scene, gltf::Address object) {
    const bool isImage = object.kind == Kind::image;
    const std::string path = isImage ? gltf::percentDecoded(scene.images[ImageId(object.index)].data.uri) : "";
    if (!path.empty() && path != "data:")
        return path.substr(path.find_last_of("/\\") + 1);
    const std::string_view name = gltf::nameOf(scene, object);
    return name.empty() ? fmt::format("{}{}", isImage ? "image_" : "#", object.index) : std::string(name);
}

std::vector<ListedMaterial> listMaterials(const Scene& scene, const MaterialScope& scope) {
    gltf::Fingerprints fingerprints(scene, gltf::Names::ignored);
    std::unordered_map<uint64_t, MaterialId> firsts;
    std::vector<ListedMaterial> list;
    for (const MaterialUse& use : materialsIn(scene, scope)) {
        const gltf::Address material{Kind::material, use.id.index};
        list.push_back({use, labelOf(scene, material), scene.materials.kept(use.id), fingerprints.of(material)});
        ListedMaterial& listed = list.back();
        if (const auto [first, isFirst] = firsts.emplace(listed.fingerprint, use.id); !isFirst)
            listed.duplicateOf = first->second;
        for (const ImageId id : storedImagesOf(scene, use.id)) {
            const gltf::Address image{Kind::image, id.index};
            const Resource& data = scene.images[id].data;
            const bool missing = !data.uri.empty() && data.uri != "data:" && data.path.empty();
            listed.images.push_back({id, labelOf(scene, image), missing, fingerprints.of(image)});
        }
    }
    return list;
}

Sharing findSharing(std::span<const std::vector<ListedMaterial>> scenes) {
    Sharing sharing;
    const auto add = [&](size_t holder, Kind kind, const auto& listed) {
        const auto [place, isNew] = sharing.itemByFingerprint.emplace(listed.fingerprint, sharing.items.size());
        if (isNew)
            sharing.items.push_back({kind, listed.label, {holder}});
        else if (std::vector<size_t>& holders = sharing.items[place->second].holders; holders.back() != holder)
            holders.push_back(holder);
    };
    for (size_t holder = 0; holder < scenes.size(); ++holder) {
        for (const ListedMaterial& material : scenes[holder]) {
            add(holder, Kind::material, material);
            for (const ListedMaterial::Image& image : material.images)
                add(holder, Kind::image, image);
        }
    }
    return sharing;
}

std::vector<ListedImage> listImages(const Scene& scene, const MaterialScope& scope) {
    std::map<ImageId, std::vector<std::string>> users;
    if (!scope)
        for (const ImageId image : scene.images.ids())
            users[image] = {};
    for (const MaterialUse& use : materialsIn(scene, scope))
        for (const ImageId image : storedImagesOf(scene, use.id))
            users[image].push_back(labelOf(scene, {Kind::material, use.id.index}));
    std::vector<ListedImage> list;
    for (auto& [image, labels] : users) {
        list.push_back({image, labelOf(scene, {Kind::image, image.index}), std::move(labels)});
        try {
            list.back().bytes = bytesOf(scene, image);
        } catch (const Error&) {
            continue; // It is listed as missing.
        }
    }
    return list;
}

} // namespace scene
