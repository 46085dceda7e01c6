#pragma once

#include "formats/io/file.h"

// Running a child process on files in memory.
namespace scene::helper {

/// An open file that no child inherits by accident. All throw Error with the system's reason.
class Descriptor {
public:
    /// Takes over an open descriptor.
    explicit Descriptor(int number);
    /// Opens a file for reading.
    explicit Descriptor(const Path& path);
    /// A nameless file in memory.
    explicit Descriptor(const Pieces& content);
    Descriptor(const Descriptor&) = delete;
    Descriptor& operator=(const Descriptor&) = delete;
    ~Descriptor();

    int number() const { return number_; }
    void append(const Pieces& content) const;
    /// The whole file, as `readFile` gives it.
    Bytes bytes() const;

private:
    int number_;
};

struct Outcome {
    Bytes output;
    Bytes log;
    int exitStatus = 0;
    /// The signal that ended it, or zero.
    int signal = 0;
};

/// Runs the program `arguments[0]` on `input` and waits for its end. Safe to call from several threads.
Outcome runProcess(std::vector<std::string> arguments, const Descriptor& input);

} // namespace scene::helper
