#pragma once

#include "formats/io/options.h"

#include <map>

// The whole of a helper's `main`.
namespace scene::process {

struct Exported {
    Bytes content;
    /// By bare file name. In `content` and in an MTL file, each name must be the text of an XML element or the last
    /// word of a line, so that the tool can change one that is taken.
    std::map<std::string, Bytes> sideFiles;
};

/// As `gltf::read`; `options.format` is set. An image with a `data.uri` needs no bytes: the tool finds its file.
using Importer = Scene (*)(const Bytes& bytes, const Path& path, const ReadOptions& options, Notes& notes);
/// It writes nothing itself: `path` is where the tool will put the result.
using Exporter = Exported (*)(const Scene& scene, const Path& path, const WriteOptions& options, Notes& notes);

/// Gives zeroed memory that the tool will map, so that a large result is never copied. At most once in a run.
using Share = std::function<std::span<std::byte>(size_t size)>;
/// What `ask` calls.
using Responder = Bytes (*)(const Bytes& bytes, const Path& path, const ReadOptions& options, const Share& share,
                            Notes& notes);

/// Frees the memory that reading this part of an importer's `bytes` has taken. It stays valid, and comes back from the
/// file as needed. Not for any other memory.
void releasePages(std::string_view part);

/// Answers one request within its time limit, and returns the exit status. What the two functions throw becomes the
/// tool's error.
int serve(int argc, char** argv, Importer importer, Exporter exporter = nullptr) noexcept;
int serve(int argc, char** argv, Responder responder) noexcept;

} // namespace scene::process
