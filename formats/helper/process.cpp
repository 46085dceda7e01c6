#include "formats/helper/process.h"

#include "libscene/core/error.h"

#include <cerrno>
#include <csignal>
#include <system_error>

#include <fcntl.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

namespace scene::helper {
namespace {

template <class Result>
Result checked(Result result) {
    if (result < 0)
        throw Error("cannot exchange data with a helper program: {}", std::generic_category().message(errno));
    return result;
}

/// The child gets `streams` as its stdin, stdout and stderr, and none of our signal settings.
pid_t spawn(std::vector<std::string>& arguments, std::initializer_list<int> streams) {
    std::vector<char*> pointers;
    pointers.reserve(arguments.size() + 1);
    for (std::string& argument : arguments)
        pointers.push_back(argument.data());
    pointers.push_back(nullptr);

    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    int target = STDIN_FILENO;
    for (const int stream : streams)
        posix_spawn_file_actions_adddup2(&actions, stream, target++);

    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    sigset_t signals;
    sigemptyset(&signals);
    posix_spawnattr_setsigmask(&attributes, &signals);
    sigaddset(&signals, SIGALRM);
    posix_spawnattr_setsigdefault(&attributes, &signals);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);

    pid_t child = 0;
    const int failure = posix_spawn(&child, pointers[0], &actions, &attributes, pointers.data(), environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    if (failure != 0)
        throw Error("cannot run {}: {}", arguments[0], std::generic_category().message(failure));
    return child;
}

} // namespace

Descriptor::Descriptor(int number) : number_(checked(number)) {}

Descriptor::Descriptor(const Path& path) : Descriptor(open(path.c_str(), O_RDONLY | O_CLOEXEC)) {}

Descriptor::Descriptor(const Pieces& content) : Descriptor(memfd_create("scene", MFD_CLOEXEC)) {
    append(content);
    lseek(number_, 0, SEEK_SET);
}

Descriptor::~Descriptor() {
    close(number_);
}

void Descriptor::append(const Pieces& content) const {
    for (const Bytes& piece : content)
        for (size_t done = 0; done < piece.size();)
            done += checked(TEMP_FAILURE_RETRY(write(number_, piece.data() + done, piece.size() - done)));
}

Bytes Descriptor::bytes() const {
    return readFile(fmt::format("/proc/self/fd/{}", number_));
}

Outcome runProcess(std::vector<std::string> arguments, const Descriptor& input) {
    const Descriptor output(Pieces{});
    const Descriptor log(Pieces{});
    const pid_t child = spawn(arguments, {input.number(), output.number(), log.number()});
    int status = 0;
    // Where SIGCHLD is ignored this waits and then fails, which leaves the output to tell how it went.
    TEMP_FAILURE_RETRY(waitpid(child, &status, 0));
    return {output.bytes(), log.bytes(), WIFEXITED(status) ? WEXITSTATUS(status) : 0,
            WIFSIGNALED(status) ? WTERMSIG(status) : 0};
}

} // namespace scene::helper
