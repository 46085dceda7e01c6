#include "formats/io/users.h"

#include "formats/io/walk.h"

#include <algorithm>
#include <utility>

namespace scene {

namespace fs = std::filesystem;

void FileUsers::add(const Path& scene, const std::set<Path>& files) {
    const std::scoped_lock lock(mutex_);
    for (const Path& file : files)
        users_[file].insert(scene);
}

bool FileUsers::learn(const Path& scene, const Format& format) try {
    for (const Path& file : format.filesOf(scene))
        users_[file].insert(scene);
    return true;
} catch (const Error&) {
    return false;
}

void FileUsers::search(const Path& folder, const Format& format) {
    std::error_code ignored;
    for (const Path& input : std::exchange(inputs_, {}))
        if (format.isScene(input) && fs::is_regular_file(input, ignored))
            learn(input, format);
    if (!searched_.insert(folder).second)
        return;
    const auto takes = [&](const fs::directory_entry& entry, bool isFolder) {
        return isFolder ? entry.path().filename() != ".git" : format.isScene(entry) && entry.is_regular_file(ignored);
    };
    for (const Path& found : walkFolder(folder, takes))
        if (!learn(found, format))
            unreadable_.insert(found);
}

std::optional<Path> FileUsers::otherThan(const Path& scene, const Path& file, const Format& format) {
    const std::scoped_lock lock(mutex_);
    search(scene.parent_path(), format);
    const auto stillUses = [&](const Path& user) {
        try {
            return realPath(user) != scene && format.filesOf(user).contains(file);
        } catch (const Error&) {
            // One that has yet to be written is its own transaction's concern.
            std::error_code ignored;
            return fs::exists(user, ignored);
        }
    };
    // A batch rewrites scenes in name order, so the last is the likeliest to be as it was.
    const std::set<Path>& users = users_[file];
    const auto user = std::find_if(users.rbegin(), users.rend(), stillUses);
    return user != users.rend() ? std::optional(realPath(*user)) : std::nullopt;
}

std::optional<Path> FileUsers::unreadableNear(const Path& scene) {
    const std::scoped_lock lock(mutex_);
    const auto first = unreadable_.lower_bound(scene.parent_path());
    return first != unreadable_.end() && liesUnder(*first, scene.parent_path()) ? std::optional(*first) : std::nullopt;
}

} // namespace scene
