#pragma once

#include "formats/io/locator.h"
#include "libscene/edit/extract.h"
#include "libscene/edit/world_transform.h"
#include "libscene/query/select.h"

// Cutting scenes apart, moving them and joining them, with their map origins kept true: where that cannot be, the
// origin goes with a note. Whatever takes a selection throws as `selectBranches` does.
namespace scene {

struct BranchReport {
    /// How many were acted on.
    size_t branches = 0;
    Notes notes;
};

/// `extractBranches`, without what is excluded inside them. If nothing is selected by name, the whole scene is one
/// object, whose frame is the world.
BranchReport extractSelection(Scene& scene, const Selection& selection, const ExtractOptions& options = {});

/// `transformBranches`. An empty selection moves the whole world, and its map origin with it.
BranchReport transformSelection(Scene& scene, const Selection& selection, const WorldTransform& transform);

struct SplitOptions {
    ExtractOptions frame;
    /// That of the parts: an extension without its dot. By default GLB.
    std::string format;
    /// The stem of the one part that a scene becomes without a selector. Other parts are named after their nodes.
    std::string wholeName = "scene";
    /// Names of files in the folder that no part may take.
    std::vector<std::string> reserved;
};

struct PartFile {
    Path path;
    /// What puts the part back where it stood.
    Mat4 placement{1};
};

struct SplitReport {
    std::vector<PartFile> parts;
    /// The JSON array that the manifest holds as "parts".
    std::string partsJson;
    Notes notes;
};

/// Adds a file in `folder` to `files` for each selected branch, as `extractSelection` would leave it, and
/// manifest.json. Excluded branches are removed from `scene`, which otherwise stays as it is.
SplitReport splitScene(Scene& scene, const Selection& selection, const Path& folder, const SplitOptions& options,
                       Transaction& files);

/// The parts that a split's manifest lists. Throws Error, naming it, if it is none, or a part is missing or not
/// allowed.
std::vector<PartFile> readManifest(const Path& path, const Access& access = {});

/// A scene that is ready to be added to any number of others.
struct Addition {
    /// Its path is for messages. `notes` say what of `content` cannot be added.
    Addition(Scene content, PartFile origin, Notes& notes);

    Scene scene;
    PartFile file;
};

struct AddOptions {
    /// The node in whose frame the additions go. Without one they become roots, at their place on the earth.
    NodeId parent;
    /// Under the parent too, they keep that place.
    bool keepWorld = false;
};

/// Grafts the current stage of each addition into `scene`, which gains their map origin if it has none. Throws Error,
/// naming the addition, if an unknown extension or its reference system does not allow that.
BranchReport addScenes(Scene& scene, std::span<const Addition> additions, const AddOptions& options = {});

} // namespace scene
