#pragma once

#include "libscene/core/gltf/kinds.h"
#include "libscene/ops/check.h"
#include "libscene/query/collect.h"
#include "libscene/query/stats.h"
#include "libscene/query/surface.h"

namespace scene::check {

/// Holds some branches to budgets, once. Each measure is taken when a budget first asks for it.
class Checker {
public:
    Checker(const Scene& scene, std::span<const NodeId> branches, const FileFacts& facts)
        : scene_(scene), branches_(branches), facts_(facts) {}

    Issues run(const Budgets& budgets) &&;

private:
    struct SizedImage {
        ImageId id;
        PixelSize size;
        uint64_t gpuBytes = 0;
    };

    const Pose& pose() { return pose_ ? *pose_ : pose_.emplace(scene_); }
    const Stats& stats() { return stats_ ? *stats_ : stats_.emplace(statsOf(pose(), branches_)); }
    const std::vector<NodeId>& nodes() {
        return nodes_ ? *nodes_ : nodes_.emplace(collectNodes(scene_.nodes, branches_));
    }
    const Objects& objects() { return objects_ ? *objects_ : objects_.emplace(collectObjects(scene_, branches_)); }
    /// Those whose size can be read.
    const std::vector<SizedImage>& images();
    uint64_t fileSize() const;
    uint64_t textureMemory();

    /// Runs `work` if `limit` is set. What it reports has this code.
    template <class Limit, class Work>
    void apply(std::string_view code, const Limit& limit, const Work& work);
    void report(std::string pointer, std::string message, double excess = 0);
    void reportImage(const SizedImage& image, std::string_view fault, double excess = 0);

    // In content.cpp.
    void joints(uint64_t limit);
    void textureSizes(uint64_t limit);
    void powersOfTwo();
    void names(gltf::Kind kind, const std::string& pattern);
    void requiredNodes(std::span<const std::string> selectors);
    void extensions(std::span<const std::string> allowed);
    void unused();
    void duplicates();

    // In geometry.cpp.
    /// `sign` is 1 for a greatest size, and -1 for a least.
    void dimensions(const Vec3& limit, double sign);
    void origin(OriginPlace place);
    void roots();
    /// Reports each primitive that has some of one kind of fault, as the first node that holds its mesh draws it.
    void surfaces(size_t SurfaceFaults::* fault, std::string_view noun, std::string_view what);
    void uvRange(const Vec2& limit);

    const Scene& scene_;
    std::span<const NodeId> branches_;
    const FileFacts& facts_;
    std::optional<Pose> pose_;
    std::optional<Stats> stats_;
    std::optional<std::vector<NodeId>> nodes_;
    std::optional<Objects> objects_;
    std::optional<std::vector<SizedImage>> images_;
    std::string_view code_;
    Issues issues_;
};

} // namespace scene::check
