#include "formats/ops/inspect.h"

#include "formats/formats.h"
#include "formats/gltf/gltf.h"
#include "formats/gltf/validate/validate.h"
#include "formats/image/codecs.h"
#include "formats/image/image.h"
#include "libscene/render/renderer.h"

#include <algorithm>
#include <mutex>
#include <set>

namespace scene {
namespace {

/// Empty if there is nothing to see, or the scene is too damaged to draw.
Bytes thumbnailOf(const Scene& scene, std::span<const NodeId> branches) try {
    const Pose pose(scene);
    const Geometry geometry(pose, Detail::shading);
    const View view = aimedView({.size = {256, 192}}, subjectOf(geometry, branches, {}));
    return encodeJpeg(Renderer(scene, decodeImage).draw({geometry, branches, {}, view}).picture);
} catch (const Error&) {
    return {};
}

Issue unreadable(std::string message) {
    return {std::string(unreadableCode), Severity::error, "", std::move(message)};
}

/// The notes on material libraries that a reader lacked become issues.
void addMissing(const Scene& scene, Inspection& found) {
    std::erase_if(found.notes, [&](const Diagnostic& note) {
        if (note.code() == Code::missingLibrary)
            found.issues.push_back({std::string(missingResourceCode), Severity::error, "", note.line()});
        return note.code() == Code::missingLibrary;
    });
    std::ranges::move(missingResources(scene), std::back_inserter(found.issues));
}

void inspect(const Path& path, const InspectOptions& options, Inspection& found) {
    std::mutex mutex;
    std::set<Path> sources;
    ReadOptions read = options.read;
    read.access.noteFile = [&](const Path& file) {
        if (options.read.access.noteFile)
            options.read.access.noteFile(file);
        const std::scoped_lock lock(mutex);
        sources.insert(file);
    };

    // Stdin can be read only once, and another format's reader does that itself.
    const bool piped = path == "-";
    const bool leftToReader = piped && !read.format.empty() && !readsAsGltf({}, path, read.format);
    const Bytes bytes = leftToReader ? Bytes() : readFile(path);
    const bool asGltf = piped ? !leftToReader : readsAsGltf(bytes, path, read.format);
    if (asGltf)
        found.issues = gltf::validate(bytes, path, read.access);

    const std::optional<Budgets> budgets = options.rules.budgets();
    const bool needsScene = !asGltf || budgets || !options.selection.empty() || !options.stage.empty();
    if (!needsScene && !options.thumbnail)
        return;
    Scene scene;
    try {
        // What the glTF reader would note, conformance has reported.
        Notes reported;
        scene = asGltf ? gltf::read(bytes, path, read, reported) : readScene(path, read, found.notes);
    } catch (const Error& error) {
        if (!asGltf && !isSceneFile(path) && read.format.empty())
            throw;
        if (needsScene)
            found.issues.push_back(
                unreadable(fmt::format("{}{}", asGltf ? "no budget can be measured: " : "", error.what())));
        return;
    }
    if (!options.stage.empty())
        selectStage(scene, findStage(scene, options.stage));
    const std::vector<NodeId> branches = selectBranches(scene, options.selection);
    uint64_t size = bytes.size();
    for (const Path& file : sources)
        size += std::filesystem::file_size(file);
    if (!asGltf)
        addMissing(scene, found);
    if (budgets)
        std::ranges::move(checkBudgets(scene, branches, *budgets, {size, imageSize}), std::back_inserter(found.issues));
    if (options.thumbnail)
        found.thumbnail = thumbnailOf(scene, branches);
}

} // namespace

Inspection inspectFile(const Path& path, const InspectOptions& options) {
    Inspection found;
    try {
        inspect(path, options, found);
    } catch (const LfsPointer& pointer) {
        found.issues = {unreadable(pointer.what())};
    }
    options.rules.grade(found.issues);
    return found;
}

} // namespace scene
