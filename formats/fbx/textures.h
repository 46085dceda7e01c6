#pragma once

#include "formats/fbx/document.h"
#include "formats/phong/material.h"

namespace scene::fbx {

/// The pictures behind a file's textures, whether embedded or files of their own.
class Textures {
public:
    /// All must outlive this.
    Textures(const Document& document, Scene& scene, const Locator& locator, Notes& notes);

    /// The textures with pictures that a layered texture or a shader is made of, from the bottom. A plain one is its
    /// own.
    static std::vector<const Object*> filesOf(const Object& texture);
    /// The place of a texture's coordinates among a mesh's.
    static int texCoordOf(const Object& file, std::span<const std::string_view> names);

    /// `file` is one of `filesOf`.
    phong::Map mapOf(const Object& file, std::span<const std::string_view> texCoordNames) const;

    phong::Images& images() { return images_; }

private:
    Dialect dialect_;

    phong::Images images_;
};

} // namespace scene::fbx
