#pragma once

#include "formats/gltf/survivors.h"
#include "formats/io/file.h"

// Where the bytes of a written file go. These steps work on `stored`: a copy of just a scene's buffers, views,
// accessors, images and audio.
namespace scene::gltf {

Scene copyStorage(const Scene& scene);

/// Cuts the elements of accessors that have gone out of the views that they shared with surviving ones.
void trimViews(Scene& stored, const Survivors& survivors, Notes& notes);

/// An image in a view must state its type, and a texture's own source may state only PNG or JPEG. Where an exporter has
/// put another kind there without stating it, this moves it into a data URI, which needs no such statement.
void inlineUnstatedImages(Scene& stored, const Table<Texture>& textures, const Survivors& survivors);

/// Moves images and sounds into views: with `all`, every one, and else those that have no URI.
void embedMedia(Scene& stored, const Survivors& survivors, bool all);

/// Replaces the buffers by those of the output, which hold just what surviving views need, and moves the views. With
/// `join`, they become one, which is first, and only fallbacks for compressed data stay apart. Returns their contents.
std::vector<Pieces> packBuffers(Scene& stored, const Survivors& survivors, bool join);

} // namespace scene::gltf
