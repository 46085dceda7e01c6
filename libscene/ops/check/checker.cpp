#include "libscene/ops/check/checker.h"

#include "libscene/base/text.h"
#include "libscene/render/gpu_memory.h"

#include <algorithm>

namespace scene {
namespace check {

const std::vector<Checker::SizedImage>& Checker::images() {
    if (images_)
        return *images_;
    if (!facts_.imageSize && !objects().images.empty())
        throw Error("the sizes of images are not known; set FileFacts::imageSize");
    std::vector<SizedImage>& sized = images_.emplace();
    for (const Used<ImageId>& image : objects().images) {
        Bytes bytes;
        try {
            bytes = bytesOf(scene_, image.id);
        } catch (const Error&) {
            continue; // A missing image is a finding of its own.
        }
        if (const std::optional<PixelSize> size = facts_.imageSize(bytes))
            sized.push_back({image.id, *size, textureBytes(*size, bytes)});
    }
    return sized;
}

uint64_t Checker::fileSize() const {
    if (!facts_.size)
        throw Error("the size of the file is not known; set FileFacts::size");
    return *facts_.size;
}

uint64_t Checker::textureMemory() {
    uint64_t bytes = 0;
    for (const SizedImage& image : images())
        bytes += image.gpuBytes;
    return bytes;
}

void Checker::report(std::string pointer, std::string message, double excess) {
    issues_.push_back({std::string(code_), Severity::error, std::move(pointer), std::move(message), excess});
}

template <class Limit, class Work>
void Checker::apply(std::string_view code, const Limit& limit, const Work& work) try {
    code_ = code;
    if (limit)
        work();
} catch (const Error& error) {
    code_ = unreadableCode;
    std::string message = fmt::format("not every budget can be measured: {}", error.what());
    if (std::ranges::find(issues_, message, &Issue::message) == issues_.end())
        report("", std::move(message));
}

Issues Checker::run(const Budgets& budgets) && {
    using gltf::Kind;
    const Budgets& b = budgets;
    const auto atMost = [&](std::string_view code, std::optional<uint64_t> limit, std::string_view what, auto measure) {
        apply(code, limit, [&] {
            if (const uint64_t measured = measure(); measured > *limit)
                report("", fmt::format("{} {}, and the budget is {}", grouped(measured), what, grouped(*limit)),
                       static_cast<double>(measured - *limit));
        });
    };
    atMost("MAX_FILE_SIZE", b.maxFileSize, "bytes", [&] { return fileSize(); });
    atMost("MAX_TRIANGLES", b.maxTriangles, "triangles", [&] { return stats().triangles; });
    atMost("MAX_DRAW_CALLS", b.maxDrawCalls, "draw calls", [&] { return stats().drawCalls; });
    atMost("MAX_MATERIALS", b.maxMaterials, "materials", [&] { return objects().materials.size(); });
    atMost("MAX_NODES", b.maxNodes, "nodes", [&] { return stats().nodes; });
    atMost("MAX_DEPTH", b.maxDepth, "levels below a root", [&] { return stats().depth; });
    apply("MAX_JOINTS", b.maxJoints, [&] { joints(*b.maxJoints); });
    apply("MAX_TEXTURE_SIZE", b.maxTextureSize, [&] { textureSizes(*b.maxTextureSize); });
    apply("POWER_OF_TWO", b.powerOfTwo, [&] { powersOfTwo(); });
    atMost("MAX_TEXTURE_MEMORY", b.maxTextureMemory, "bytes of textures on the GPU", [&] { return textureMemory(); });
    atMost("MAX_GPU_MEMORY", b.maxGpuMemory, "bytes on the GPU",
           [&] { return textureMemory() + geometryBytes(scene_, objects().meshes); });
    apply("MAX_DIMENSIONS", b.maxDimensions, [&] { dimensions(*b.maxDimensions, 1); });
    apply("MIN_DIMENSIONS", b.minDimensions, [&] { dimensions(*b.minDimensions, -1); });
    apply("ORIGIN", b.origin, [&] { origin(*b.origin); });
    apply("IDENTITY_ROOT", b.identityRoot, [&] { roots(); });
    apply("NODE_NAMES", b.nodeNames, [&] { names(Kind::node, *b.nodeNames); });
    apply("MESH_NAMES", b.meshNames, [&] { names(Kind::mesh, *b.meshNames); });
    apply("MATERIAL_NAMES", b.materialNames, [&] { names(Kind::material, *b.materialNames); });
    apply("REQUIRE_NODE", b.requireNode, [&] { requiredNodes(*b.requireNode); });
    apply("ALLOW_EXTENSION", b.allowExtension, [&] { extensions(*b.allowExtension); });
    apply("NO_UNUSED", b.noUnused, [&] { unused(); });
    apply("NO_DUPLICATES", b.noDuplicates, [&] { duplicates(); });
    apply("NO_DEGENERATE", b.noDegenerate,
          [&] { surfaces(&SurfaceFaults::degenerateTriangles, "triangle", "without area"); });
    apply("MANIFOLD", b.manifold,
          [&] { surfaces(&SurfaceFaults::nonManifoldEdges, "edge", "between more than two triangles"); });
    apply("UV_RANGE", b.uvRange, [&] { uvRange(*b.uvRange); });
    return std::move(issues_);
}

} // namespace check

Issues checkBudgets(const Scene& scene, std::span<const NodeId> branches, const Budgets& budgets,
                    const FileFacts& facts) {
    return check::Checker(scene, branches, facts).run(budgets);
}

} // namespace scene
