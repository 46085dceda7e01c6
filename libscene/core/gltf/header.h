#pragma once

#include "libscene/base/json.h"
#include "libscene/core/gltf/kinds.h"

#include <set>

// A file's top-level object without its tables: the asset, the default scene, lists of extensions, extras.
namespace scene::gltf {

using NameSet = std::set<std::string, std::less<>>;

/// Sets the scene's file-wide fields. Throws Error if the file is not glTF 2.
void readHeader(const Json& header, Scene& scene);

/// The header as it is now, with the scene's own indices, and its lists of extensions as they were read.
std::string headerText(const Scene& scene);

/// `header` with its lists of extensions brought up to date: `added` and the scene's required ones in, `dropped` out.
std::string withExtensionLists(std::string header, const Scene& scene, const NameSet& added, const NameSet& dropped);

/// The extensions that a scene's file declared, and those that have become required since.
NameSet declaredExtensions(const Scene& scene);

/// The strings of a JSON array.
std::vector<std::string> stringsOf(const Json& array);

/// A whole file's JSON without any trace of some extensions. Throws Error for one that holds the file's geometry.
std::string withoutExtensions(std::string_view file, std::span<const std::string> names);

} // namespace scene::gltf
