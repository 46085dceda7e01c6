#pragma once

#include "libscene/ops/box_mesh.h"
#include "libscene/picture/picture.h"

// Ladders of detail levels made of boxes. Level 0 is the original. Then come any simplified copies, one box for each
// mesh node, boxes for larger and larger subtrees, and one box for all.
namespace scene {

/// What decides where a level takes over.
enum class LevelRanges : uint8_t {
    /// Its geometric error falls below a number of pixels.
    error,
    /// Level n is n times the object's extent away, in a view that is 60 degrees high.
    extent
};

enum class LevelStorage : uint8_t {
    /// As `NodeTraits::levels`.
    levels,
    /// As siblings called NAME_LOD0, NAME_LOD1 and so on.
    names
};

inline constexpr size_t lastLevel = SIZE_MAX;

struct BoxLodOptions {
    /// Gives one ladder to all the branches, which must then be siblings, instead of one to each.
    bool asOneObject = false;
    /// Counting the original. Simplified levels come first, and boxes get the room that is left.
    size_t maxLevels = 8;
    BoxShading shading = BoxShading::flat;
    /// Linear. By default each box has the average colour of the surfaces in it.
    std::optional<Vec4> color;
    /// Without one, that average leaves textures out.
    ImageDecoder decodeImage;
    /// Turns each box to fit. By default boxes follow the world's axes.
    bool oriented = false;
    /// For each simplified level, the fraction of the triangles to keep: between 0 and 1, and falling.
    std::vector<double> simplify;
    /// Gives each ratio its level even if that saves nothing, so that a level's number means the same in all ladders.
    bool everyRatio = false;

    LevelRanges ranges = LevelRanges::error;
    double pixelError = 2;
    double screenHeight = 1080;
    LevelStorage storage = LevelStorage::levels;
    /// Leaves only this level of each ladder, or its last if it has fewer, as plain nodes. It implies `everyRatio`.
    /// For a simplified level the original nodes stay, with all that refers to them, and only their meshes change.
    std::optional<size_t> level;
};

struct Level {
    NodeId node;
    /// Zero for the original and its simplified copies.
    size_t boxes = 0;
    size_t triangles = 0;
    size_t drawCalls = 0;
    /// How far its surface may lie from the original, in metres: a bound for boxes, and measured for simplified copies.
    double error = 0;
    /// The coverage below which it takes over.
    double threshold = infinity;
    /// For a simplified copy: the mesh that it has for each node of the original.
    std::vector<std::pair<NodeId, MeshId>> meshes;
};

/// Finest first. Each level costs no more triangles and draw calls than the one before, and fewer of one of them,
/// unless `everyRatio` keeps it.
using Ladder = std::vector<Level>;

struct BoxLodReport {
    /// One for each object that draws something. It holds only the original if no level would be cheaper.
    std::vector<Ladder> ladders;
    Notes notes;
};

/// Throws Error, naming the option, if one is out of range.
void checkOptions(const BoxLodOptions& options);

/// Gives a ladder to each of the independent `branches`, in place of any that an earlier call left in or above them.
/// Boxes are tight around what is drawn, and around all of its motion. Several roots, or a node with levels of its own,
/// get a new parent to carry the ladder. Other stages stay as they were. Throws Error on corrupt geometry.
BoxLodReport addBoxLevels(Scene& scene, std::span<const NodeId> branches, BoxLodOptions options = {});

/// Calls `take` for each level of `ladders`, finest first, with a copy of `scene` in which they are replaced by that
/// level, as by `BoxLodOptions::level`. They must be stored as levels.
void forEachLevel(const Scene& scene, std::span<const Ladder> ladders,
                  const std::function<void(size_t level, const Scene&)>& take);

} // namespace scene
