#pragma once

#include "formats/io/file.h"
#include "libscene/ops/compile.h"
#include "libscene/query/select.h"

// All that prepares a scene for drawing, in one call. libscene/ops/compile.h says what compiling does.
namespace scene {

enum class GeometryCodec : uint8_t { meshopt, draco };

struct CompileSceneOptions {
    /// The branches to compile, whose roots stay. By default the whole stage is compiled, across its roots.
    Selection selection;
    /// Only the branches in it that have the optimise flag.
    bool marked = false;
    /// Selectors of further nodes that stay.
    std::vector<std::string> keep;
    /// As in `CompileOptions`.
    bool instancing = true;
    bool quantize = false;
    std::optional<GeometryCodec> codec;
};

/// Merges the equal materials that only the branches use, compiles the branches, and compresses their geometry. Throws
/// as `selectBranches` and `compileBranches` do.
CompileReport compileScene(Scene& scene, const CompileSceneOptions& options = {});

/// The bytes that the scene takes as one GLB. Nothing if it cannot be one: it lacks an image, or is too large. Give the
/// `file` that it was read from only if it is unchanged; a GLB that refers to no others is then taken as it is.
std::optional<uint64_t> glbSize(const Scene& scene, const Path& file = {});

} // namespace scene
