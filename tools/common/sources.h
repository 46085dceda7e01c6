#pragma once

#include "formats/formats.h"

#include <mutex>
#include <set>

namespace scene::cli {

/// The files that reading an input leads to.
class Sources {
public:
    /// Listens to `options` from now on, beside whatever did before.
    explicit Sources(ReadOptions& options) {
        options.access.noteFile = [state = state_, next = options.access.noteFile](const Path& file) {
            if (next)
                next(file);
            const std::scoped_lock lock(state->mutex);
            state->files.insert(file);
        };
    }

    /// Call it once the reading is done.
    const std::set<Path>& files() const { return state_->files; }

    /// A note for each of them that is not in the folder of `input`, so that none gets into a result unseen.
    Notes outside(const Path& input) const {
        Notes notes;
        for (const Path& file : files())
            if (!Locator(input, {}).isOwn(file))
                notes.add(Code::outsideFile, "reads {}, from outside its own folder", shownPath(file));
        return notes;
    }

private:
    struct State {
        std::mutex mutex;
        std::set<Path> files;
    };

    /// Shared, since a scene may keep its options.
    std::shared_ptr<State> state_ = std::make_shared<State>();
};

} // namespace scene::cli
