#pragma once

#include "formats/io/options.h"

#ifdef SCENE_TOOLS_HELPERS
/// The CMake target defines where the helper programs are, and this hands it on to the library.
extern "C" [[gnu::weak]] const char sceneToolsHelpers[] = SCENE_TOOLS_HELPERS;
#endif

// Scenes from and to files, in any format.
namespace scene {

/// "-" is stdin. Throws Error with the place and the cause, but not the path.
Scene readScene(const Path& path, const ReadOptions& options, Notes& notes);

/// Adds the file, and any that it needs beside it, to `files`. "-" is stdout. `notes` say what the format cannot hold.
void writeScene(const Scene& scene, const Path& path, const WriteOptions& options, Transaction& files, Notes& notes);

/// Whether `readScene` takes these bytes as glTF. `format` is that of `ReadOptions`.
bool readsAsGltf(const Bytes& bytes, const Path& path, const std::string& format);

/// Whether a search of a folder takes this file as a scene, going by its name.
bool isSceneFile(const Path& path);

} // namespace scene
