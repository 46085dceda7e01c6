#pragma once

#include "libscene/base/error.h"
#include "libscene/core/animation.h"
#include "libscene/core/components.h"
#include "libscene/core/material.h"
#include "libscene/core/nodes.h"

namespace scene {

/// A set of roots that are shown together: what glTF calls a scene.
struct Stage {
    std::string name;
    std::string_view source;
    /// Not kept up for the current stage, whose roots are `Nodes::roots`. `rootsOf` gives either.
    std::vector<NodeId> roots;
    std::vector<EmitterId> emitters;
};

/// An object of a kind that libscene does not describe, such as a metadata packet.
struct Carried {
    std::string_view source;
    /// Some kinds stand for a file, such as a light's profile, which is in `view` or else in `data`.
    std::string mimeType;
    ViewId view;
    Resource data;
};

/// The map position of the world's origin.
struct GeoOrigin {
    /// East and north, in the map's own units.
    Vec2 position{0};
    /// Whether those units are degrees of longitude and latitude.
    bool degrees = false;
    /// The map's coordinate system: a code such as "EPSG:32632", or else WKT. Empty if unknown.
    std::string crs;
    /// In metres above the map's zero.
    double height = 0;
    /// The world's X and Z for one unit of the map's first coordinate, then for one of its second. Nothing for east
    /// along +X and north along -Z, in the length of the map's unit.
    std::optional<Vec4> axes;
    bool operator==(const GeoOrigin&) const = default;
};

/// All that one file holds. A copy shares the bytes and is otherwise independent.
struct Scene {
    Nodes nodes;
    Table<Stage> stages;
    /// The stage that queries and edits work on. None if there are no stages: then the roots are the file's own.
    StageId stage;
    /// The stage that viewers open.
    StageId defaultStage;

    Table<Mesh> meshes;
    Table<Material> materials;
    Table<Variant> variants;
    Table<Texture> textures;
    Table<Sampler> samplers;
    Table<Image> images;
    Table<Accessor> accessors;
    Table<BufferView> views;
    Table<Buffer> buffers;
    Table<Skin> skins;
    Table<Animation> animations;
    Table<Camera> cameras;
    Table<Light> lights;
    Table<Emitter> emitters;
    Table<Sound> sounds;
    Table<Audio> audio;
    /// Further tables, which only the format that read them knows.
    std::vector<Table<Carried>> carried;

    std::optional<GeoOrigin> geoOrigin;
    /// Extensions that readers must support. A writer itself finds out which are merely used.
    std::vector<std::string> requiredExtensions;
    /// Extensions in the source that may hold indices in unknown places. While there are any, nothing is renumbered.
    std::vector<std::string> pinningExtensions;

    /// What the file holds outside the tables.
    std::string_view source;
    /// Keeps every `source` alive.
    std::vector<Bytes> storage;
};

/// A scene with one empty stage.
Scene emptyScene();

/// Makes `stage` the one that queries and edits work on.
void selectStage(Scene& scene, StageId stage);
std::vector<NodeId> rootsOf(const Scene& scene, StageId stage);

/// Keeps `text` for as long as the scene and its copies live.
std::string_view keepText(Scene& scene, std::string text);
void requireExtension(Scene& scene, std::string_view name);

/// The bytes of a view, decompressed if need be, or of an encoded image or sound. Throws Error if they are missing.
Bytes bytesOf(const Scene& scene, ViewId view);
Bytes bytesOf(const Scene& scene, ImageId image);
Bytes bytesOf(const Scene& scene, AudioId audio);

} // namespace scene
