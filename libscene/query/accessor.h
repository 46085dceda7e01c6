#pragma once

#include "libscene/core/scene.h"

// An accessor's values, whatever their storage: interleaved, sparse, quantised or compressed. Data that is already
// stored as asked is not copied. All throw Error, naming the accessor, on missing or corrupt data.
namespace scene {

/// The elements in their stored type, tightly packed.
Bytes readElements(const Scene& scene, AccessorId accessor);

/// Every component as a float. Normalised integers come out in [0, 1] or [-1, 1].
Array<float> readFloats(const Scene& scene, AccessorId accessor);

/// Every component of an unsigned integer accessor.
Array<uint32_t> readIntegers(const Scene& scene, AccessorId accessor);

/// These also throw if the accessor has another number of components, except that `readVec4` takes three and adds a 1.
Array<Vec2f> readVec2(const Scene& scene, AccessorId accessor);
Array<Vec3f> readVec3(const Scene& scene, AccessorId accessor);
Array<Vec4f> readVec4(const Scene& scene, AccessorId accessor);
std::vector<Mat4> readMatrices(const Scene& scene, AccessorId accessor);

} // namespace scene
