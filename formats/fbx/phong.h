#pragma once

#include "formats/io/names.h"
#include "formats/phong/baking.h"
#include "formats/snapshot/snapshot.h"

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
        /// A place in `PhongMaterials::files`.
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

class PhongMaterials {
public:
    explicit PhongMaterials(const Scene& scene) : scene_(scene) {}

    /// Throws Error if a picture is missing, or must change and cannot be decoded.
    Phong of(MaterialId id);

    /// The pictures of the materials so far, each once.
    std::vector<Phong::File> files;

private:
    size_t fileOf(const phong::Baking& baking);

    const Scene& scene_;
    /// Places in `files`.
    std::map<phong::Baking, size_t> baked_;
    std::map<ImageId, size_t> unchanged_;
    FileNames names_;
};

} // namespace scene::fbx
