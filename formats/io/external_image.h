#pragma once

#include "formats/io/locator.h"
#include "libscene/base/error.h"
#include "libscene/core/storage.h"

namespace scene {

/// The image file that a scene names, to be read when its bytes are asked for. If it is missing or not allowed, that is
/// a note now and an error then.
Resource externalImage(std::string reference, const Locator& locator, Notes& notes);

} // namespace scene
