#pragma once

#include "formats/io/names.h"
#include "formats/snapshot/snapshot.h"
#include "libscene/picture/picture.h"

namespace scene::fbx {

/// A material as Blender reads it from FBX: each map replaces its number, so it has that worked into its pixels.
struct Phong {
    struct File {
        std::string name;
        Bytes content;
    };

    struct Map {
        /// The material's property that it is connected to.
        std::string_view property;
        /// A place in `Phongs::files`.
        size_t file = 0;
        size_t texCoord = 0;
        Wrap wrapU = Wrap::repeat;
        Wrap wrapV = Wrap::repeat;
        bool nearest = false;
        /// Where the picture lies among the exported coordinates.
        Vec2 translation{0};
        double radians = 0;
        Vec2 scaling{1};
    };

    Material material;
    std::vector<Map> maps;
};

class Phongs {
public:
    explicit Phongs(const Scene& scene) : scene_(scene) {}

    /// Throws Error if a picture is missing, or must change and cannot be decoded.
    Phong of(MaterialId id);

    /// The pictures of the materials so far, each once.
    std::vector<Phong::File> files;

private:
    /// What becomes of each pixel.
    struct Recipe {
        /// The channel that all colours take, if any. Its values are linear, and colours are sRGB.
        int channel = -1;
        std::array<double, 4> factor{1, 1, 1, 1};
        /// Alpha becomes 0 below this, and otherwise 1.
        std::optional<double> cutoff;

        auto operator<=>(const Recipe&) const = default;
        std::optional<Picture> applied(const Bytes& content) const;
    };

    size_t fileOf(ImageId image, const Recipe& recipe);

    const Scene& scene_;
    std::map<std::pair<ImageId, Recipe>, size_t> places_;
    FileNames names_;
};

} // namespace scene::fbx
