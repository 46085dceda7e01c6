#pragma once

#include "libscene/query/fingerprint.h"
#include "tools/common/job.h"

namespace scene::materials {

/// Which materials and images several inputs have in common, whatever they call them.
class Sharing {
public:
    /// Reads every input, if there are several. One that fails here fails again, and is reported, in its own job.
    void survey(const cli::Run& run);

    /// How many inputs hold what has this fingerprint, and the names of some of them other than `input`.
    size_t holders(uint64_t fingerprint) const;
    std::vector<std::string> others(uint64_t fingerprint, size_t input) const;

    /// A table of all that is shared, or nothing for a single input.
    std::string summary() const;

private:
    struct Shared {
        gltf::Kind kind;
        std::string name;
        std::vector<size_t> inputs;
    };

    std::vector<std::string> files_;
    std::vector<Shared> items_;
    std::unordered_map<uint64_t, size_t> placeOf_;
};

} // namespace scene::materials
