#pragma once

#include "formats/gltf/validate/cursor.h"
#include "formats/io/locator.h"

// The bytes that a file holds and refers to.
namespace scene::gltf::rules {

struct Container {
    bool isGlb = false;
    /// Nothing if the container is too damaged to hold any.
    std::optional<std::string_view> json;
    std::optional<Bytes> binary;
};

Container checkContainer(const Bytes& file, const Path& path, Issues& issues);

struct Content {
    Bytes bytes;
    /// What a data URI claims to hold.
    std::optional<std::string> mediaType;
};

struct Files {
    Container container;
    const Path& path;
    const Access& access;

    /// What a URI leads to. Nothing, with an issue, if it is malformed or missing, or may not be opened.
    std::optional<Content> open(const Cursor& uri) const;
};

} // namespace scene::gltf::rules
