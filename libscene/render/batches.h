#pragma once

#include "libscene/render/fragments.h"

namespace scene::render {

/// A point, line or triangle of one of the draws.
struct Element {
    uint32_t draw = 0;
    uint32_t index = 0;
};

/// Collects fragments until there are four on one draw, and then calls `take(fragments, tags)`: the caller's `Tag` for
/// each lane that is in use. Several draws can wait at once, so neighbouring pixels need not show the same one.
template <class Tag, class Take>
class Batches {
public:
    Batches(std::span<const Draw> draws, const Projection& projection, Take take)
        : draws_(draws), projection_(projection), take_(std::move(take)) {}

    /// The fragment is at the pixel's centre if that lies on the element, so that edges inside a surface leave no seam.
    /// Otherwise it is at `within`, from the pixel's top left corner.
    void add(Element element, uint32_t x, uint32_t y, const Vec2f& within, const Tag& tag) {
        Batch& batch = open_[element.draw % open_.size()];
        if (batch.count > 0 && batch.draw != element.draw)
            flush(batch);
        batch.draw = element.draw;
        batch.requests[batch.count] = {element.index, Vec2f(x, y), within};
        batch.tags[batch.count] = tag;
        if (++batch.count == laneCount)
            flush(batch);
    }

    /// Takes all that still wait.
    void flush() {
        for (Batch& batch : open_)
            if (batch.count > 0)
                flush(batch);
    }

private:
    struct Request {
        uint32_t element = 0;
        Vec2f corner{0};
        Vec2f within{0};
    };
    struct Batch {
        uint32_t draw = 0;
        uint32_t count = 0;
        std::array<Request, laneCount> requests;
        std::array<Tag, laneCount> tags{};
    };

    void flush(Batch& batch) {
        auto& requests = batch.requests;
        for (size_t lane = batch.count; lane < laneCount; ++lane)
            requests[lane] = requests[0];
        const auto element = [&](size_t lane) { return static_cast<int32_t>(requests[lane].element); };
        const Lanes2 corners = gathered([&](size_t lane) { return requests[lane].corner; });
        const Fragments fragments(projection_, draws_[batch.draw], Int4{element(0), element(1), element(2), element(3)},
                                  corners + splat(Vec2f(0.5F)),
                                  corners + gathered([&](size_t lane) { return requests[lane].within; }));
        take_(fragments, std::span<const Tag>(batch.tags.data(), batch.count));
        batch.count = 0;
    }

    std::span<const Draw> draws_;
    const Projection& projection_;
    Take take_;
    std::array<Batch, 32> open_;
};

} // namespace scene::render
