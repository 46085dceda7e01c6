#pragma once

#include "formats/assimp/conversion.h"
#include "libscene/render/picture.h"

#include <map>

namespace scene::assimp {

/// The pictures that materials name, whether embedded or files of their own.
class Images {
public:
    explicit Images(Conversion& conversion) : conversion_(conversion) {}

    /// The image as glTF can hold it. One whose file is missing is an image all the same, which fails when its bytes
    /// are asked for. None, with a note, for a format that cannot be converted.
    ImageId image(const std::string& reference);
    /// Nothing if the file is missing or cannot be decoded.
    std::optional<Picture> pixels(const std::string& reference) const;
    /// An image made from others, once for each `key`. None if `make` gives nothing.
    ImageId derived(const std::string& key, const std::string& reference,
                    const std::function<std::optional<Picture>()>& make);
    TextureId texture(ImageId image, Wrap wrapS, Wrap wrapT);
    /// The file's name, for messages.
    std::string describe(const std::string& reference) const;

private:
    const aiTexture* embedded(const std::string& reference) const;
    /// Nothing if the file is missing or not allowed.
    std::optional<Bytes> encoded(const std::string& reference) const;
    std::string nameOf(const std::string& reference) const;
    ImageId convert(const std::string& reference);
    ImageId addPng(const std::string& reference, const Picture& picture);

    Conversion& conversion_;
    std::map<std::string, ImageId> images_;
    std::map<std::pair<Wrap, Wrap>, SamplerId> samplers_;
    std::map<std::pair<ImageId, SamplerId>, TextureId> textures_;
};

} // namespace scene::assimp
