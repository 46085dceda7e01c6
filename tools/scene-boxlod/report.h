#pragma once

#include "libscene/ops/boxlod.h"
#include "tools/common/job.h"

// Ladders as text.
namespace scene::cli {

/// One line for people, on what became of `selected` objects. `only` is the one level that is written, if so.
std::string summaryOf(std::span<const Ladder> ladders, size_t selected, std::optional<size_t> only);

/// Adds the member "ladders".
void writeLadders(JsonWriter& json, const Nodes& nodes, std::span<const Ladder> ladders);

/// The file of `--report`, which takes the ladders of every input. Its extension chooses CSV, a table (.txt) or JSON.
class ReportFile {
public:
    ReportFile(Path path, size_t inputs) : path_(std::move(path)), lines_(inputs), rows_(inputs) {}

    /// Jobs may be added at the same time.
    void add(const Job& job, std::span<const Ladder> ladders);
    void write(Transaction& files) const;

private:
    using Rows = std::vector<std::vector<std::string>>;

    bool isJson() const;

    Path path_;
    std::vector<std::string> lines_;
    std::vector<Rows> rows_;
};

} // namespace scene::cli
