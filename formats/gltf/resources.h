#pragma once

#include "formats/io/locator.h"
#include "libscene/base/error.h"
#include "libscene/core/storage.h"

namespace scene::gltf {

/// Gives buffers, images and sounds the bytes that their URIs stand for.
class Resources {
public:
    /// `file` keeps the sources alive, and `binary` is a GLB's own chunk.
    Resources(Locator locator, Bytes file, std::optional<Bytes> binary)
        : locator_(std::move(locator)), file_(std::move(file)), binary_(std::move(binary)) {}

    /// Maps the buffer now, so that a short or missing one is found early. Throws Error, naming it.
    void attach(Buffer& buffer, size_t index) const;

    /// Only finds the file. If it cannot, that is a note now and an error when the bytes are asked for.
    void attach(Resource& media, std::string_view source, const std::string& place, Notes& notes) const;

private:
    Path find(const Resource& resource) const;

    Locator locator_;
    Bytes file_;
    std::optional<Bytes> binary_;
};

} // namespace scene::gltf
