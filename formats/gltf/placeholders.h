#pragma once

#include "libscene/core/gltf/kinds.h"

namespace scene::gltf {

/// The smallest valid objects, which hold the places of removed ones while indices are pinned.
class Placeholders {
public:
    /// `counts` are the sizes of the output's arrays. Some placeholders need further objects, which go after them.
    explicit Placeholders(const PerKind<uint32_t>& counts) : counts_(counts) {}

    const std::string& text(Kind kind);
    const std::vector<std::string>& appended(Kind kind) const { return appended_[kind]; }

private:
    std::string make(Kind kind);
    uint32_t append(Kind kind, std::string_view text);

    PerKind<uint32_t> counts_;
    PerKind<std::string> texts_;
    PerKind<std::vector<std::string>> appended_;
};

} // namespace scene::gltf
