#pragma once

#include "formats/export/snapshot.h"

#include <assimp/scene.h>

namespace scene::assimp {

/// What a material calls an image. Empty to leave it out.
using ImageReference = std::function<std::string(ImageId)>;

/// Assimp's form of a snapshot's hierarchy and triangles. With `forFbx`, its rotations survive as Euler angles.
std::unique_ptr<aiScene> assemble(const Scene& scene, const Snapshot& snapshot, bool forFbx,
                                  const ImageReference& reference);

/// Hands `values` to one of Assimp's objects, which frees its arrays itself.
template <class T>
void handOver(const std::vector<T>& values, T*& array, unsigned& count) {
    count = static_cast<unsigned>(values.size());
    array = values.empty() ? nullptr : new T[values.size()];
    std::copy(values.begin(), values.end(), array);
}

} // namespace scene::assimp
