#pragma once

#include "formats/io/locator.h"
#include "libscene/ops/check.h"

// Conformance to glTF 2.0 and its ratified extensions, with the codes and pointers of the Khronos validator.
namespace scene::gltf {

/// All that is wrong with a .gltf or a GLB, in an order that depends only on the file. Nothing is repaired: a resource
/// must be exactly where its URI says, from the file's folder or a search path. A fault that recurs in one accessor is
/// one issue. `bytes` come from `readFile`, and `path` is where they came from. Bad input does not throw.
Issues validate(const Bytes& bytes, const Path& path, const Access& access);

/// Every code that `validate` can report.
std::vector<std::string_view> issueCodes();

} // namespace scene::gltf
