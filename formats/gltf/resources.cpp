#include "formats/gltf/resources.h"

#include "formats/io/uri.h"
#include "libscene/base/json.h"

namespace scene::gltf {
namespace {

Bytes embeddedData(std::string_view source) {
    JsonParser parser;
    return dataOf(parser.parse(source)["uri"].string());
}

template <class Work>
Bytes at(const std::string& place, const Work& work) {
    try {
        return work();
    } catch (const Error& error) {
        throw error.within(place);
    }
}

} // namespace

Path Resources::find(const Resource& resource) const {
    return locator_.find(percentDecoded(resource.uri));
}

void Resources::attach(Buffer& buffer, size_t index) const {
    Resource& data = buffer.data;
    if (data.uri.empty() && (index > 0 || !binary_ || buffer.fallback))
        return;
    data.bytes = at(fmt::format("/buffers/{}", index), [&] {
        if (!data.uri.empty() && data.uri != "data:")
            data.path = find(data);
        const Bytes bytes = data.uri.empty()    ? *binary_
                            : data.path.empty() ? embeddedData(buffer.source)
                                                : readFile(data.path);
        if (bytes.size() < buffer.size)
            throw Error("its data is cut short: it has {} of its {} bytes", bytes.size(), buffer.size);
        return bytes.slice(0, buffer.size);
    });
}

void Resources::attach(Resource& media, std::string_view source, const std::string& place, Notes& notes) const {
    std::function<Bytes()> read = [source, file = file_] { return embeddedData(source); };
    if (media.uri.empty())
        return;
    if (media.uri != "data:") {
        try {
            media.path = find(media);
            read = [path = media.path] { return readMedia(path); };
        } catch (const Error& error) {
            notes.push_back(error.diagnostic().within(place));
            read = [error]() -> Bytes { throw Error(error); };
        }
    }
    media.bytes = LazyBytes([place, read] { return at(place, read); });
}

} // namespace scene::gltf
