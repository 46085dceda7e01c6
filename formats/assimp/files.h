#pragma once

#include "formats/io/locator.h"
#include "libscene/base/error.h"

#include <assimp/IOSystem.hpp>

namespace scene::assimp {

/// A file for Assimp to read.
struct Input {
    Bytes bytes;
    /// If set, it is called once Assimp has copied the whole.
    std::function<void()> copied;
};

/// All that Assimp may read: the input, and the files that a Locator allows.
class Files : public Assimp::IOSystem {
public:
    /// `input` goes by `name`. `locator` and `notes` must outlive this.
    Files(std::string name, Input input, const Locator& locator, Notes& notes)
        : name_(std::move(name)), input_(std::move(input)), locator_(locator), notes_(notes) {}

    bool Exists(const char* name) const override;
    char getOsSeparator() const override { return '/'; }
    Assimp::IOStream* Open(const char* name, const char* mode) override;
    void Close(Assimp::IOStream* stream) override;

private:
    std::string name_;
    Input input_;
    const Locator& locator_;
    Notes& notes_;
    /// Assimp tries other names after a failure, which are not worth a note each.
    bool searching_ = false;
};

} // namespace scene::assimp
