#pragma once

#include "libscene/base/error.h"

#include <cerrno>
#include <system_error>

#include <fcntl.h>
#include <unistd.h>

namespace scene {

/// Passes on a system call's result, or throws Error with the cause if it failed.
template <class Result>
Result checked(Result result) {
    if (result < 0)
        throw Error(Code::systemFailure, "{}", std::generic_category().message(errno));
    return result;
}

/// An open file, closed with its scope.
class Descriptor {
public:
    /// Takes the result of `open` or the like. Throws Error with the cause if that failed.
    explicit Descriptor(int number) : number_(checked(number)) {}
    Descriptor(const Descriptor&) = delete;
    Descriptor& operator=(const Descriptor&) = delete;
    ~Descriptor() { ::close(number_); }

    int get() const { return number_; }

private:
    int number_;
};

/// A larger pipe means fewer switches between the stages. Anything but a pipe ignores the request.
inline void widenPipe(int file) {
    ::fcntl(file, F_SETPIPE_SZ, 1 << 20);
}

} // namespace scene
