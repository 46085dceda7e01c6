#pragma once

#include "formats/io/descriptor.h"

#include <fcntl.h>

namespace scene::audio {

/// While it lives, what the process writes to stderr is dropped. It is for libraries that have no switch for that.
class MutedStderr {
public:
    MutedStderr() { ::dup2(nowhere_.get(), STDERR_FILENO); }
    MutedStderr(const MutedStderr&) = delete;
    MutedStderr& operator=(const MutedStderr&) = delete;
    ~MutedStderr() { ::dup2(kept_.get(), STDERR_FILENO); }

private:
    /// Opened first, so that it takes stderr's place if the process was started without one.
    Descriptor nowhere_{::open("/dev/null", O_WRONLY | O_CLOEXEC)};
    Descriptor kept_{::fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, 0)};
};

} // namespace scene::audio
