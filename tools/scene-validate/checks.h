#pragma once

#include "libscene/core/gltf/kinds.h"
#include "tools/scene-validate/budgets.h"

// The checks behind budgets, apart from those that only compare a number.
namespace scene::validate {

template <class Tag>
std::string pointerTo(gltf::Kind kind, Id<Tag> id) {
    return gltf::pointerOf({kind, id.index});
}

void checkJoints(const Check& check);
void checkTextureSizes(const Check& check);
void checkPowersOfTwo(const Check& check);

void checkMaxDimensions(const Check& check);
void checkMinDimensions(const Check& check);
void checkOrigin(const Check& check);
void checkRoots(const Check& check);
void checkDegenerate(const Check& check);
void checkManifold(const Check& check);
void checkUvRange(const Check& check);

/// Throws Error if it is no extended regular expression.
void parsePattern(const std::string& text, Limit& limit);
void checkNodeNames(const Check& check);
void checkMeshNames(const Check& check);
void checkMaterialNames(const Check& check);
void checkRequiredNodes(const Check& check);
void checkExtensions(const Check& check);
void checkUnused(const Check& check);
void checkDuplicates(const Check& check);

} // namespace scene::validate
