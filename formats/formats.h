#pragma once

#include "formats/io/locator.h"
#include "libscene/core/scene.h"

// Scenes from and to files, in any format.
namespace scene {

struct ReadOptions {
    /// An extension without its dot. By default glTF and GLB are known by content, and the others by the file's name.
    std::string format;
    Access access;
    /// glTF extensions to leave out.
    std::vector<std::string> dropExtensions;
    /// For formats that do not state them: metres in one unit, and the up axis, 'x', 'y' or 'z'.
    std::optional<double> units;
    std::optional<char> up;
    /// For elevation grids that do not state them: metres between samples, and metres for each step of height.
    std::optional<double> cellSize;
    std::optional<double> heightScale;
    /// The map position to put at the origin, instead of a grid's centre.
    std::optional<Vec2> geoOrigin;
};

struct WriteOptions {
    /// An extension without its dot. By default it is the path's, or GLB if the path has none.
    std::string format;
};

/// "-" is stdin. Throws Error with the place and the cause, but not the path.
Scene readScene(const Path& path, const ReadOptions& options, Notes& notes);

/// Adds the file, and any that it needs beside it, to `files`. "-" is stdout. `notes` say what the format cannot hold.
void writeScene(const Scene& scene, const Path& path, const WriteOptions& options, Transaction& files, Notes& notes);

/// Whether `readScene` takes these bytes as glTF. `format` is that of `ReadOptions`.
bool readsAsGltf(const Bytes& bytes, const Path& path, const std::string& format);

/// Whether a search of a folder takes this file as a scene, going by its name.
bool isSceneFile(const Path& path);

} // namespace scene
