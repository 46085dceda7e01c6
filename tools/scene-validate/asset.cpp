#include "tools/scene-validate/asset.h"

#include "formats/image/image.h"
#include "libscene/render/footprint.h"

namespace scene::validate {

Asset::Asset(const cli::Job& input, uint64_t bytes)
    : job(input), scene(input.scene), branches(input.branches()), fileSize(bytes) {}

const Pose& Asset::pose() {
    return pose_ ? *pose_ : pose_.emplace(scene);
}

const Stats& Asset::stats() {
    return stats_ ? *stats_ : stats_.emplace(statsOf(pose(), branches));
}

const std::vector<NodeId>& Asset::nodes() {
    return nodes_ ? *nodes_ : nodes_.emplace(collectNodes(scene.nodes, branches));
}

const Objects& Asset::objects() {
    return objects_ ? *objects_ : objects_.emplace(collectObjects(scene, branches));
}

const std::vector<Asset::Picture>& Asset::pictures() {
    if (pictures_)
        return *pictures_;
    std::vector<Picture>& pictures = pictures_.emplace();
    for (const Used<ImageId>& image : objects().images) {
        Bytes bytes;
        try {
            bytes = bytesOf(scene, image.id);
        } catch (const Error&) {
            continue; // A missing image is a finding of its own.
        }
        // KTX2 stays compressed on the GPU, in a byte for each pixel at most.
        if (const std::optional<PixelSize> size = imageSize(bytes))
            pictures.push_back({image.id, *size, textureBytes(*size, mediaTypeOf(bytes) == "image/ktx2" ? 1 : 4)});
    }
    return pictures;
}

} // namespace scene::validate
