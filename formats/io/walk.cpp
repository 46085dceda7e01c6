#include "formats/io/walk.h"

#include <algorithm>

namespace scene {

namespace fs = std::filesystem;

std::vector<Path> walkFolder(const Path& folder, const std::function<bool(const fs::directory_entry&, bool)>& takes) {
    std::vector<Path> found;
    for (std::vector<Path> waiting{folder}; !waiting.empty();) {
        const Path current = std::move(waiting.back());
        waiting.pop_back();
        std::error_code failure;
        for (fs::directory_iterator entry(current, failure); !failure && entry != fs::end(entry);
             entry.increment(failure)) {
            std::error_code ignored;
            const bool isFolder = !entry->is_symlink(ignored) && entry->is_directory(ignored);
            if (takes(*entry, isFolder))
                (isFolder ? waiting : found).push_back(entry->path());
        }
        if (failure)
            found.push_back(current);
    }
    std::ranges::sort(found);
    return found;
}

} // namespace scene
