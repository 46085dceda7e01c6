#include "tools/scene-validate/inspect.h"

#include "formats/gltf/gltf.h"
#include "formats/gltf/validate/validate.h"
#include "formats/image/codecs.h"
#include "libscene/render/renderer.h"

#include <algorithm>

namespace scene::validate {
namespace {

uint64_t sizeOnDisk(const cli::Sources& sources) {
    uint64_t sum = 0;
    for (const Path& file : sources.files())
        sum += std::filesystem::file_size(file);
    return sum;
}

/// Empty if there is nothing to see, or the scene is too damaged to draw.
Bytes thumbnailOf(Asset& asset) {
    try {
        const Geometry geometry(asset.pose(), Detail::shading);
        const View view = aimedView({.size = {256, 192}}, subjectOf(geometry, asset.branches, {}));
        return encodeJpeg(Renderer(asset.scene, decodeImage).draw({geometry, asset.branches, {}, view}).picture);
    } catch (const Error&) {
        return {};
    }
}

void addUnreadable(Issues& issues, std::string message) {
    if (std::ranges::find(issues, message, &Issue::message) == issues.end())
        issues.push_back({std::string(unreadableCode), Severity::error, "", std::move(message)});
}

void checkBudgets(Asset& asset, const Rules& rules, Issues& issues) {
    for (const auto& [budget, limit] : rules.active()) {
        const auto report = [&, code = budget->code()](std::string pointer, std::string message, double excess) {
            issues.push_back({code, Severity::error, std::move(pointer), std::move(message), excess});
        };
        try {
            budget->check({asset, *limit, report});
        } catch (const Error& error) {
            addUnreadable(issues, fmt::format("not every budget can be measured: {}", error.what()));
        }
    }
}

/// Nothing, with the reason in `cause`, if the content is at fault.
std::optional<Scene> sceneOf(cli::Job& job, const Bytes& bytes, const ReadOptions& options, bool asGltf,
                             std::string& cause) {
    try {
        // What the glTF reader would note, conformance has reported.
        Notes reported;
        return asGltf ? gltf::read(bytes, job.file, options, reported) : readScene(job.file, options, job.notes);
    } catch (const Error& error) {
        if (!asGltf && !isSceneFile(job.file) && job.run.read.format.empty())
            throw;
        cause = error.what();
        return std::nullopt;
    }
}

} // namespace

Verdict inspect(cli::Job& job, const Rules& rules, bool wantsThumbnail) try {
    Verdict verdict;
    const ReadOptions& options = job.read;
    // Stdin can be read only once, and another format's reader does that itself.
    const bool piped = job.file == "-";
    const bool leftToReader = piped && !options.format.empty() && !readsAsGltf({}, job.file, options.format);
    const Bytes bytes = leftToReader ? Bytes() : readFile(job.file);
    const bool asGltf = piped ? !leftToReader : readsAsGltf(bytes, job.file, options.format);
    if (asGltf)
        verdict.issues = gltf::validate(bytes, job.file, options.access);

    const bool needsScene = !asGltf || !rules.active().empty() || job.hasSelection() || !job.run.stage.empty();
    std::string cause;
    if (auto scene = needsScene || wantsThumbnail ? sceneOf(job, bytes, options, asGltf, cause) : std::nullopt) {
        job.take(std::move(*scene));
        Asset asset(job, bytes.size() + sizeOnDisk(job.sources));
        if (!asGltf)
            verdict.issues = missingResources(job.scene, job.notes);
        checkBudgets(asset, rules, verdict.issues);
        if (wantsThumbnail)
            verdict.thumbnail = thumbnailOf(asset);
    } else if (needsScene) {
        addUnreadable(verdict.issues, asGltf ? "no budget can be measured: " + cause : cause);
    }
    rules.grade(verdict.issues);
    return verdict;
} catch (const LfsPointer& pointer) {
    Verdict verdict;
    addUnreadable(verdict.issues, pointer.what());
    rules.grade(verdict.issues);
    return verdict;
}

} // namespace scene::validate
