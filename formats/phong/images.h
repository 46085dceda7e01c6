#pragma once

#include "formats/io/locator.h"
#include "libscene/core/scene.h"
#include "libscene/picture/picture.h"

#include <map>
#include <tuple>

namespace scene::phong {

/// From any format that materials may name. Nothing if it cannot be decoded.
std::optional<Picture> decodePicture(const Bytes& bytes);

/// The pictures that materials name, whether embedded or files of their own.
class Images {
public:
    /// `scene`, `locator` and `notes` must outlive this.
    Images(Scene& scene, const Locator& locator, Notes& notes) : scene_(scene), locator_(locator), notes_(notes) {}

    /// Makes `reference` stand for a picture inside the scene's file, unless it does already.
    void embed(const std::string& reference, std::string name, LazyBytes encoded) {
        embedded_.try_emplace(reference, Embedded{std::move(name), std::move(encoded)});
    }
    bool embeds(const std::string& reference) const { return embedded_.contains(reference); }

    /// The image as glTF can hold it. One whose file is missing is an image all the same, which fails when its bytes
    /// are asked for. None, with a note, for a format that cannot be converted.
    ImageId image(const std::string& reference);
    /// Nothing if the file is missing or cannot be decoded.
    std::optional<Picture> pixels(const std::string& reference) const;
    /// Whether its pixels look like those of a normal map.
    bool holdsNormals(const std::string& reference);
    /// An image made from others, once for each `key`. None if `make` gives nothing.
    ImageId derived(const std::string& key, const std::string& reference,
                    const std::function<std::optional<Picture>()>& make);
    /// A reference to the picture with each pixel changed, once for each `purpose`. Empty if it cannot be read.
    std::string changed(const std::string& reference, std::string_view purpose,
                        const std::function<Pixel(Pixel)>& change);
    TextureId texture(ImageId image, Wrap wrapS, Wrap wrapT, bool nearest);
    /// The file's name, for messages.
    std::string describe(const std::string& reference) const;

private:
    struct Embedded {
        std::string name;
        LazyBytes encoded;
    };

    /// Nothing if the file is missing or not allowed.
    std::optional<Bytes> encoded(const std::string& reference) const;
    std::string nameOf(const std::string& reference) const;
    ImageId convert(const std::string& reference);
    ImageId addPng(const std::string& reference, const Picture& picture);

    Scene& scene_;
    const Locator& locator_;
    Notes& notes_;
    std::map<std::string, Embedded> embedded_;
    std::map<std::string, ImageId> images_;
    std::map<std::string, bool> holdNormals_;
    std::map<std::tuple<Wrap, Wrap, bool>, SamplerId> samplers_;
    std::map<std::pair<ImageId, SamplerId>, TextureId> textures_;
};

} // namespace scene::phong
