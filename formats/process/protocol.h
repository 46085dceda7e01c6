#pragma once

#include "formats/io/options.h"
#include "libscene/base/parallel.h"

// What a tool and a helper say to each other. The request is the helper's arguments, and its stdin is the file to read
// or the GLB to export. Its stdout is a series of records.
namespace scene::process {

struct Request {
    bool exporting = false;
    /// The file to read or to write, or "-". It only names things: the bytes travel by stdin and stdout.
    Path path;
    /// `format` is always set.
    ReadOptions options;
    /// How long the helper may run.
    double seconds = 0;
    size_t threads = threadCount();
};

std::vector<std::string> argumentsOf(const Request& request);
/// Throws Error for anything but the result of `argumentsOf`.
Request parseRequest(std::span<char* const> arguments);

struct Record {
    enum class Kind : uint8_t {
        note,
        /// A file that the input has led to.
        source,
        /// One for each image of the scene, in order: the reference to its file, or nothing if it is embedded.
        image,
        /// The name and content of a file to write beside the result.
        sideFile,
        /// Memory that a responder has filled. It comes first.
        shared,
        /// The last record: a GLB or an exported file, or else why there is none.
        result,
        error
    };
    Kind kind = Kind::note;
    std::string text;
    /// One piece, once decoded.
    Pieces content;
};

/// A note or an error, and back.
Record recordOf(Record::Kind kind, const Diagnostic& diagnostic);
Diagnostic diagnosticOf(const Record& record);

Pieces encodeRecords(const std::vector<Record>& records);
/// What comes before a record's content.
Bytes recordStart(Record::Kind kind, std::string_view text, size_t contentSize);
/// Content starts at a multiple of eight, so that a GLB's data can be used where it lies.
inline size_t padded(size_t size) {
    return (size + 7) / 8 * 8;
}
/// Stops before a record that is cut short.
std::vector<Record> decodeRecords(const Bytes& bytes);

/// Gives an image a few bytes in place of its own, so that it crosses in a GLB without being read.
void leaveBehind(Image& image);

} // namespace scene::process
