#pragma once

#include "formats/io/file.h"

#include <map>
#include <mutex>
#include <optional>
#include <set>

namespace scene {

/// Which scenes refer to which files, so that none loses a file to another. Each folder is searched once, when it is
/// first asked about. All paths are real ones. Safe to call from several threads.
class FileUsers {
public:
    /// What counts as a scene, and the files that one refers to, which throws Error if it cannot be read.
    struct Format {
        bool (*isScene)(const Path&);
        std::set<Path> (*filesOf)(const Path&);
    };

    /// A run's `inputs` count wherever they lie, and may be spelt in any way.
    explicit FileUsers(std::vector<Path> inputs = {}) : inputs_(std::move(inputs)) {}

    /// For a scene that is about to be written.
    void add(const Path& scene, const std::set<Path>& files);

    /// Another scene that now refers to `file`: an input, or one in or below the folder of `scene`.
    std::optional<Path> otherThan(const Path& scene, const Path& file, const Format& format);
    /// A scene or a folder there that could not be read, and so may hide such a use. Call it after `otherThan`.
    std::optional<Path> unreadableNear(const Path& scene);

private:
    void search(const Path& folder, const Format& format);
    bool learn(const Path& scene, const Format& format);

    std::mutex mutex_;
    std::vector<Path> inputs_;
    std::set<Path> searched_;
    std::set<Path> unreadable_;
    /// By file, the scenes that have referred to it at some time.
    std::map<Path, std::set<Path>> users_;
};

} // namespace scene
