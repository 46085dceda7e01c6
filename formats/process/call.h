#pragma once

#include "formats/io/options.h"

// Formats that a helper program reads or writes in a child process, so that a crash or a hang in their library is one
// file's error, and other runs never load that library. Safe to call from several threads.
//
// Helpers are in ../libexec from the running executable, or in the folder that SCENE_TOOLS_LIBEXEC names. Each run may
// take two minutes and two seconds for each megabyte of its input, or the seconds that SCENE_TOOLS_TIME_LIMIT gives.
namespace scene::process {

/// `bytes` are the content of `path`, and `options.format` is set. Images that are files of their own are read only
/// when their bytes are asked for.
Scene read(std::string_view program, const Bytes& bytes, const Path& path, const ReadOptions& options, Notes& notes);

struct Answer {
    Bytes result;
    /// Mapped, not copied.
    Bytes shared;
};

/// The same for a helper with a `Responder`, whose result is not a scene.
Answer ask(std::string_view program, const Bytes& bytes, const Path& path, const ReadOptions& options, Notes& notes);

/// Exports the current stage as `options.format`.
void write(std::string_view program, const Scene& scene, const Path& path, const WriteOptions& options,
           Transaction& files, Notes& notes);

} // namespace scene::process
