#include "formats/gltf/container.h"

#include "formats/gltf/gltf.h"

#include <cstring>

namespace scene::gltf {
namespace {

constexpr uint32_t glbMagic = 0x46546c67;
constexpr uint32_t jsonChunk = 0x4e4f534a;
constexpr uint32_t binaryChunk = 0x004e4942;
constexpr size_t fileHeader = 12;
constexpr size_t chunkHeader = 8;

uint32_t wordAt(const Bytes& file, size_t offset) {
    if (offset + 4 > file.size())
        throw Error("the GLB is cut short at byte {}, inside a header", file.size());
    uint32_t word = 0;
    std::memcpy(&word, &file[offset], sizeof word);
    return word;
}

size_t padded(size_t size) {
    return (size + 3) / 4 * 4;
}

void appendChunk(Pieces& out, uint32_t type, const Pieces& content, char filler) {
    const size_t size = totalSize(content);
    out.push_back(Bytes::owning(std::vector{static_cast<uint32_t>(padded(size)), type}));
    out.insert(out.end(), content.begin(), content.end());
    out.push_back(Bytes::owning(std::string(padded(size) - size, filler)));
}

} // namespace

bool recognises(std::span<const std::byte> bytes) {
    const std::string_view text = withoutBom(asText(bytes));
    const size_t first = text.find_first_not_of(" \t\r\n");
    return text.starts_with("glTF") || (first != std::string_view::npos && text[first] == '{');
}

Chunks openContainer(const Bytes& file) {
    if (!recognises(file))
        throw Error("{}", file.empty() ? "the file is empty" : "not glTF: it starts neither as a GLB nor as JSON");
    if (!asText(file).starts_with("glTF"))
        return {withoutBom(asText(file))};
    if (const uint32_t version = wordAt(file, 4); version != 2)
        throw Error("this is a GLB of version {}, and only version 2 is read", version);
    const size_t length = wordAt(file, 8);
    if (length > file.size())
        throw Error("the GLB is cut short: it has {} of its {} bytes", file.size(), length);

    std::optional<Chunks> chunks;
    for (size_t offset = fileHeader; offset < length;) {
        const size_t size = wordAt(file, offset);
        const uint32_t type = wordAt(file, offset + 4);
        if (offset + chunkHeader + size > length)
            throw Error("the GLB's chunk at byte {} runs past the end of the file", offset);
        const Bytes content = file.slice(offset + chunkHeader, size);
        if (!chunks && type != jsonChunk)
            break;
        if (!chunks) // Some exporters pad the text with zeros instead of spaces.
            chunks = {withoutBom(asText(content).substr(0, asText(content).find_last_not_of('\0') + 1))};
        else if (type == binaryChunk && !chunks->binary)
            chunks->binary = content;
        else
            chunks->others.push_back(file.slice(offset, chunkHeader + size));
        offset += chunkHeader + size;
    }
    if (!chunks)
        throw Error("the GLB does not start with a JSON chunk");
    return *chunks;
}

Pieces makeGlb(const Pieces& json, const Pieces& binary, const Pieces& otherChunks) {
    Pieces glb(1);
    appendChunk(glb, jsonChunk, json, ' ');
    if (totalSize(binary) > 0)
        appendChunk(glb, binaryChunk, binary, '\0');
    glb.insert(glb.end(), otherChunks.begin(), otherChunks.end());
    const size_t length = fileHeader + totalSize(glb);
    if (length > UINT32_MAX)
        throw Error("the result is {} bytes, and a GLB holds at most 4 GiB; write a .gltf instead", length);
    glb.front() = Bytes::owning(std::vector{glbMagic, 2U, static_cast<uint32_t>(length)});
    return glb;
}

} // namespace scene::gltf
