#pragma once

#include "formats/io/file.h"
#include "libscene/ops/check/issue.h"

#include <map>

namespace scene::validate {

/// Errors and warnings that a project has chosen to live with. A finding is known by its file, code and pointer, and
/// stays accepted while it neither recurs more often nor misses its budget by more.
class Baseline {
public:
    /// Throws Error, naming the file, if it is no baseline, or is missing although it `mustExist`.
    Baseline(Path path, bool mustExist);

    /// Removes the known findings from `issues`, and returns how many. Safe to call from several threads.
    size_t accept(const Path& input, Issues& issues) const;
    /// Makes these all that is known about `input`.
    void record(const Path& input, const Issues& issues);
    void save() const;

private:
    struct Known {
        size_t count = 0;
        double excess = 0;
    };
    /// By code and pointer.
    using Findings = std::map<std::pair<std::string, std::string>, Known>;

    void read(std::string_view text);
    std::string nameOf(const Path& input) const;

    Path path_;
    std::map<std::string, Findings> files_;
};

} // namespace scene::validate
