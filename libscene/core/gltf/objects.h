#pragma once

#include "libscene/core/gltf/fields.h"
#include "libscene/core/gltf/kinds.h"

// Between the rows of a scene's tables and their JSON.
namespace scene::gltf {

/// The row's `source` is the object's text. Throws Error, starting with the place in the object.
template <class Row>
Row readRow(const Json& object, const Context& context);

/// The text of any object as it is now, with the scene's own indices: its source if it is unchanged, and else
/// `scratch`.
std::string_view currentText(const Scene& scene, Address address, const Context& context, std::string& scratch);

/// Replaces a row by what `text` describes, or adds one if the address is the end of its table. Not for nodes.
/// No bytes are attached to its URI.
void storeText(Scene& scene, Address address, std::string text, JsonParser& parser);

/// An animation with only some of its channels, and the curves that they use.
Animation withChannels(const Animation& animation, std::span<const uint32_t> channels);

/// The object that a channel animates, if it names one.
std::optional<Address> targetOf(const Channel& channel);

} // namespace scene::gltf
