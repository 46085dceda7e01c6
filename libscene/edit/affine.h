#pragma once

#include "libscene/core/transform.h"

#include <array>
#include <span>
#include <vector>

namespace scene {

/// Nothing if the matrix flattens space.
std::optional<Mat4> inverseOf(const Mat4& matrix);

/// Transforms without shear whose product is `matrix`, outermost first: one where that will do, and otherwise two.
/// Throws Error if the matrix is not finite.
std::vector<Trs> shearFreeFactors(const Mat4& matrix);

/// The same change, given in a space and wanted in another one. A translation stays exactly a translation.
Mat4 changeInSpace(const Mat4& change, const Mat4& givenFromWanted, const Mat4& wantedFromGiven);

/// Whether every number is finite and the last row is 0, 0, 0, 1.
bool isAffine(const Mat4& matrix);

/// Sixteen numbers for each matrix, column by column as in glTF. `matricesOf` throws Error if one is not affine.
std::vector<Mat4> matricesOf(std::span<const double> numbers);
std::array<double, 16> numbersOf(const Mat4& matrix);

} // namespace scene
