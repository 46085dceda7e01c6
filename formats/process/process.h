#pragma once

#include "formats/io/descriptor.h"
#include "formats/io/file.h"

// Running a child process on files in memory. All throw Error with the system's reason.
namespace scene::process {

/// A nameless file in memory, for a Descriptor to take over. No child inherits it by accident.
int memoryFile(const Pieces& content);
/// A name by which this process can open the file again.
Path pathOf(const Descriptor& file);
void append(int file, const Pieces& content);

struct Outcome {
    Bytes output;
    Bytes log;
    int exitStatus = 0;
    /// The signal that ended it, or zero.
    int signal = 0;
};

/// Runs the program `arguments[0]` on `input` and waits for its end. Safe to call from several threads.
Outcome runProcess(std::vector<std::string> arguments, const Descriptor& input);

} // namespace scene::process
