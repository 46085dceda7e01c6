#pragma once

#include "libscene/picture/picture.h"
#include "libscene/query/collect.h"
#include "libscene/query/stats.h"
#include "tools/common/job.h"

namespace scene::validate {

/// One input as budgets see it. Each measure is taken when a budget first asks for it.
class Asset {
public:
    struct Picture {
        ImageId id;
        PixelSize size;
        uint64_t gpuBytes = 0;
    };

    Asset(const cli::Job& input, uint64_t bytes);

    const cli::Job& job;
    const Scene& scene;
    /// The selection, or the roots of the stage.
    const std::vector<NodeId> branches;
    /// With the files that it refers to.
    const uint64_t fileSize;

    const Pose& pose();
    const Stats& stats();
    /// What the branches hold, hidden parts and every detail level included.
    const std::vector<NodeId>& nodes();
    const Objects& objects();
    /// Those of the branches' images whose size can be read.
    const std::vector<Picture>& pictures();

private:
    std::optional<Pose> pose_;
    std::optional<Stats> stats_;
    std::optional<std::vector<NodeId>> nodes_;
    std::optional<Objects> objects_;
    std::optional<std::vector<Picture>> pictures_;
};

} // namespace scene::validate
