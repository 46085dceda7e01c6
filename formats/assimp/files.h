#pragma once

#include "formats/assimp/source.h"

#include <assimp/IOSystem.hpp>

namespace scene::assimp {

/// All that Assimp may read: the input, and the files that a Locator allows.
class Files : public Assimp::IOSystem {
public:
    /// The input's `bytes` go by `name`. `locator`, `layouts` and `notes` must outlive this.
    Files(std::string name, Bytes bytes, const Locator& locator, MapLayouts& layouts, Notes& notes)
        : name_(std::move(name)), bytes_(std::move(bytes)), locator_(locator), layouts_(layouts), notes_(notes) {}

    bool Exists(const char* name) const override;
    char getOsSeparator() const override { return '/'; }
    Assimp::IOStream* Open(const char* name, const char* mode) override;
    void Close(Assimp::IOStream* stream) override;

private:
    Bytes sideFile(const char* name) const;

    std::string name_;
    Bytes bytes_;
    const Locator& locator_;
    MapLayouts& layouts_;
    Notes& notes_;
    std::vector<Bytes> opened_;
    /// Assimp tries other names after a failure, which are not worth a note each.
    bool searching_ = false;
};

} // namespace scene::assimp
