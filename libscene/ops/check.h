#pragma once

#include "libscene/core/scene.h"
#include "libscene/picture/picture.h"

// Holding a scene to a project's budgets. docs/scene-validate.md says just what each one measures.
namespace scene {

enum class Severity : uint8_t { error, warning, info };
inline constexpr std::array<std::string_view, 3> severityNames{"error", "warning", "info"};

/// One finding about a scene or its file.
struct Issue {
    /// For a budget, its name in capitals, such as `MAX_TRIANGLES`.
    std::string code;
    Severity severity = Severity::error;
    /// A JSON pointer. Empty for the file as a whole.
    std::string pointer;
    std::string message;
    /// For a budget, by how much it is missed, in the budget's own unit.
    double excess = 0;
};

using Issues = std::vector<Issue>;

/// The codes of findings that need no budget.
inline constexpr std::string_view unreadableCode = "UNREADABLE";
inline constexpr std::string_view missingResourceCode = "MISSING_RESOURCE";

/// A place in the bounding box: the middle of its base, its centre, or anywhere.
enum class OriginPlace : uint8_t { bottom, center, inside };
inline constexpr std::array<std::string_view, 3> originPlaceNames{"bottom", "center", "inside"};

/// Only those that are set are checked. Sizes are in bytes, and lengths in metres.
struct Budgets {
    /// Needs `FileFacts::size`.
    std::optional<uint64_t> maxFileSize;
    /// As drawn, at rest and at the finest detail.
    std::optional<uint64_t> maxTriangles;
    std::optional<uint64_t> maxDrawCalls;
    std::optional<uint64_t> maxMaterials;
    std::optional<uint64_t> maxNodes;
    /// Steps from a root down to a leaf.
    std::optional<uint64_t> maxDepth;
    /// In one skin.
    std::optional<uint64_t> maxJoints;

    /// These four need `FileFacts::imageSize`. The first is the longer side of each image, in pixels.
    std::optional<uint64_t> maxTextureSize;
    bool powerOfTwo = false;
    std::optional<uint64_t> maxTextureMemory;
    /// Textures with their mipmaps, and geometry.
    std::optional<uint64_t> maxGpuMemory;

    /// Of the bounding box in world space.
    std::optional<Vec3> maxDimensions;
    std::optional<Vec3> minDimensions;
    std::optional<OriginPlace> origin;
    /// The branches' roots are not moved, turned or scaled.
    bool identityRoot = false;

    /// POSIX extended regular expressions, for whole names.
    std::optional<std::string> nodeNames;
    std::optional<std::string> meshNames;
    std::optional<std::string> materialNames;

    /// These four look past the branches, at the whole file. The first has selectors that must each match.
    std::optional<std::vector<std::string>> requireNode;
    /// Globs. Each glTF extension that the file declares must match one.
    std::optional<std::vector<std::string>> allowExtension;
    bool noUnused = false;
    /// No two equal meshes, materials or images.
    bool noDuplicates = false;

    /// No triangles without area.
    bool noDegenerate = false;
    /// No edges between more than two triangles.
    bool manifold = false;
    /// The least and the greatest texture coordinate.
    std::optional<Vec2> uvRange;
};

/// What some budgets need, and libscene cannot know by itself.
struct FileFacts {
    /// With the files that it refers to.
    std::optional<uint64_t> size;
    /// `imageSize` in formats/image/image.h is one.
    std::function<std::optional<PixelSize>(std::span<const std::byte> encoded)> imageSize;
};

/// An error for each way in which independent branches miss a budget, in the order of `Budgets`. A budget that cannot
/// be measured gives an `UNREADABLE` error with the cause, and does not stop the others.
Issues checkBudgets(const Scene& scene, std::span<const NodeId> branches, const Budgets& budgets,
                    const FileFacts& facts = {});

/// Throws Error if this will not do as a budget for names.
void checkNamePattern(const std::string& pattern);

/// A `MISSING_RESOURCE` error for each image and sound whose bytes cannot be had.
Issues missingResources(const Scene& scene);

} // namespace scene
