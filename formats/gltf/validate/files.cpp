#include "formats/gltf/validate/files.h"

#include "formats/gltf/gltf.h"
#include "formats/image/header.h"
#include "formats/io/uri.h"

namespace scene::gltf::rules {
namespace {

constexpr size_t fileHeader = 12;
constexpr size_t chunkHeader = 8;

bool checkFileHeader(const Bytes& file, const Reporter& glb) {
    if (file.size() < fileHeader)
        glb.report("GLB_UNEXPECTED_END_OF_HEADER", file.size());
    else if (!asText(file).starts_with("glTF"))
        glb.report("GLB_INVALID_MAGIC");
    else if (const uint32_t version = Header{file}.little32(4); version != 2)
        glb.report("GLB_INVALID_VERSION", version);
    else
        return true;
    return false;
}

/// Takes the chunk whose header is at `offset`. One that is cut short is only judged by its header.
void takeChunk(Container& container, const Bytes& file, size_t offset, size_t number, const Reporter& glb) {
    const size_t size = Header{file}.little32(offset);
    const std::string_view type = asText(file).substr(offset + 4, 4);
    const bool isJson = type == "JSON";
    const bool isBinary = type == std::string_view("BIN\0", 4);
    if (number == 0 && !isJson)
        glb.report("GLB_UNEXPECTED_FIRST_CHUNK");
    if (number > 1 && isBinary && !container.binary)
        glb.report("GLB_UNEXPECTED_BIN_CHUNK", offset);
    if (size == 0 && isJson)
        glb.report("GLB_EMPTY_CHUNK", offset);
    if (size == 0 && isBinary)
        glb.report("GLB_EMPTY_BIN_CHUNK", offset);

    if (!isJson && !isBinary)
        glb.report("GLB_UNKNOWN_CHUNK_TYPE", offset);
    else if (isJson ? container.json.has_value() : container.binary.has_value())
        glb.report("GLB_DUPLICATE_CHUNK", offset);
    else if (offset + chunkHeader + size > file.size())
        return;
    else if (isJson)
        container.json = asText(file).substr(offset + chunkHeader, size);
    else
        container.binary = file.slice(offset + chunkHeader, size);
}

Container checkChunks(const Bytes& file, const Reporter& glb) {
    Container container{true};
    const size_t length = Header{file}.little32(8);
    if (length <= fileHeader)
        glb.report("GLB_LENGTH_TOO_SMALL", length);
    size_t offset = fileHeader;
    for (size_t number = 0; offset < file.size() && offset != length; ++number) {
        if (offset + chunkHeader > file.size()) {
            glb.report("GLB_UNEXPECTED_END_OF_CHUNK_HEADER", offset);
            return container;
        }
        const size_t size = Header{file}.little32(offset);
        if (size % 4 != 0)
            glb.report("GLB_CHUNK_LENGTH_UNALIGNED", offset);
        if (offset + chunkHeader + size > length)
            glb.report("GLB_CHUNK_TOO_BIG", offset);
        takeChunk(container, file, offset, number, glb);
        if (offset + chunkHeader + size > file.size()) {
            glb.report("GLB_UNEXPECTED_END_OF_CHUNK_DATA", offset);
            return container;
        }
        offset += chunkHeader + size;
        // A run of zeros would otherwise be an issue for every eight bytes.
        if (offset > length)
            break;
    }
    if (offset != length)
        glb.report("GLB_LENGTH_MISMATCH", length, offset);
    else if (offset < file.size())
        glb.report("GLB_EXTRA_DATA", file.size() - offset);
    return container;
}

/// The part before a colon, if that comes before any path.
std::optional<std::string_view> schemeOf(std::string_view uri) {
    const size_t end = uri.find_first_of(":/\\?#");
    return end != std::string_view::npos && uri[end] == ':' ? std::optional(uri.substr(0, end)) : std::nullopt;
}

bool isScheme(std::string_view scheme) {
    const std::string lower = toLower(scheme);
    return !lower.empty() && lower[0] >= 'a' && lower[0] <= 'z' &&
           lower.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789+-.") == std::string::npos;
}

Content embeddedContent(std::string_view uri) {
    const std::string_view head = uri.substr(0, uri.find(','));
    Content content{dataOf(uri), toLower(head.substr(5, head.find(';') - 5))};
    const std::string_view digits = uri.substr(head.size() + 1);
    const size_t unpadded = std::min(digits.find('='), digits.size());
    const bool padsWell = unpadded == digits.size() || (digits.size() % 4 == 0 && digits.size() - unpadded <= 2);
    // The decoder passes over blanks and stray padding, which shows in the number of bytes.
    if (head.ends_with(";base64") && (unpadded % 4 == 1 || !padsWell || content.bytes.size() != unpadded * 3 / 4))
        throw Error("its data URI is not valid base64");
    return content;
}

/// Unlike the Locator alone, this takes no other spelling.
Bytes exactFile(const std::string& name, const Path& input, const Access& access) {
    std::vector<Path> folders{input == "-" ? Path() : input.parent_path()};
    folders.insert(folders.end(), access.searchPaths.begin(), access.searchPaths.end());
    const Path found = Locator(input, access).find(name);
    std::error_code ignored;
    for (const Path& folder : folders)
        if (std::filesystem::equivalent(found, folder / name, ignored))
            return readFile(found);
    throw Error("'{}' is missing; a file that may be meant is {}", name,
                std::filesystem::proximate(found, ignored).native());
}

} // namespace

Container checkContainer(const Bytes& file, const Path& path, Issues& issues) {
    if (!asText(file).starts_with('g') && (recognises(file) || lowerExtension(path) != ".glb"))
        return {false, asText(file)};
    const Reporter glb(issues, "");
    return checkFileHeader(file, glb) ? checkChunks(file, glb) : Container{true};
}

std::optional<Content> Files::open(const Cursor& uri) const {
    if (!uri->isString())
        return std::nullopt;
    const std::string_view text = uri->string();
    const std::optional<std::string_view> scheme = schemeOf(text);
    if (container.isGlb)
        uri.report("URI_GLB");
    try {
        if (scheme && !isScheme(*scheme))
            throw Error("what comes before the colon in {} is no scheme; write a colon as %3A", uri.excerpt());
        if (scheme && toLower(*scheme) == "data") {
            const bool escaped = text.find('%') != std::string_view::npos && text.find(";base64,") < text.find(',');
            Content content = escaped ? embeddedContent(percentDecoded(text)) : embeddedContent(text);
            if (container.isGlb)
                uri.report("DATA_URI_GLB");
            return content;
        }
        if (!scheme && !text.starts_with('/'))
            return Content{exactFile(percentDecoded(text), path, access)};
        uri.report("NON_RELATIVE_URI", uri.excerpt());
    } catch (const Error& failure) {
        uri.report(scheme ? IssueCode("INVALID_URI") : IssueCode("IO_ERROR"), failure.what());
    }
    return std::nullopt;
}

} // namespace scene::gltf::rules
