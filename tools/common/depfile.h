#pragma once

#include "formats/io/file.h"

#include <map>
#include <mutex>
#include <set>

namespace scene::cli {

/// What each output was made from, for Make and Ninja. Safe to fill from several threads.
class Depfile {
public:
    /// In place of an input's index: what the whole run reads or writes.
    static constexpr size_t wholeRun = SIZE_MAX;

    /// Stdin, stdout and devices are left out.
    void addSource(size_t input, const Path& file);
    void addTarget(size_t input, const Path& file);

    /// A rule for each input that has targets, then an empty rule for each source, so that deleting one does not stop
    /// Make. Throws Error for a name that Make would take as more than a name.
    std::string text() const;

private:
    struct Rule {
        std::vector<Path> targets;
        std::set<Path> sources;
    };

    std::mutex mutex_;
    std::map<size_t, Rule> rules_{{wholeRun, {}}};
};

} // namespace scene::cli
