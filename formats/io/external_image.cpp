#include "formats/io/external_image.h"

#include "formats/io/uri.h"

#include <algorithm>

namespace scene {

Resource externalImage(std::string reference, const Locator& locator, Notes& notes) {
    Resource resource;
    try {
        resource.path = locator.find(reference);
        resource.bytes = LazyBytes([file = resource.path] { return readMedia(file); });
    } catch (const Error& error) {
        notes.push_back(error.diagnostic());
        resource.bytes = LazyBytes([error]() -> Bytes { throw Error(error); });
    }
    std::ranges::replace(reference, '\\', '/');
    resource.uri = gltf::percentEncoded(reference);
    return resource;
}

} // namespace scene
