#pragma once

#include "formats/io/descriptor.h"
#include "formats/io/file.h"

#include <map>

// The ZIP container. All throw Error with the cause.
namespace scene::threemf {

class Package {
public:
    explicit Package(const Bytes& bytes);

    /// The content of the part at an absolute, percent-encoded name in any letter case.
    std::string part(std::string_view name) const;

private:
    size_t size_;
    Descriptor file_;
    std::unique_ptr<void, int (*)(void*)> archive_;
};

/// `parts` go by their names, without a leading slash.
Bytes pack(const std::map<std::string, Bytes>& parts);

} // namespace scene::threemf
