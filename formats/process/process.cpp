#include "formats/process/process.h"

#include <csignal>

#include <fcntl.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

namespace scene::process {
namespace {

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
        throw Error(Code::systemFailure, "cannot run {}: {}", arguments[0], std::generic_category().message(failure));
    return child;
}

} // namespace

int memoryFile(const Pieces& content) {
    const Descriptor file(memfd_create("scene", MFD_CLOEXEC));
    append(file.get(), content);
    lseek(file.get(), 0, SEEK_SET);
    return fcntl(file.get(), F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
}

Path pathOf(const Descriptor& file) {
    return fmt::format("/proc/self/fd/{}", file.get());
}

void append(int file, const Pieces& content) {
    for (const Bytes& piece : content)
        for (size_t done = 0; done < piece.size();)
            done += checked(TEMP_FAILURE_RETRY(::write(file, piece.data() + done, piece.size() - done)));
}

Outcome runProcess(std::vector<std::string> arguments, const Descriptor& input) {
    const Descriptor output(memoryFile({}));
    const Descriptor log(memoryFile({}));
    const pid_t child = spawn(arguments, {input.get(), output.get(), log.get()});
    int status = 0;
    // Where SIGCHLD is ignored this waits and then fails, which leaves the output to tell how it went.
    TEMP_FAILURE_RETRY(waitpid(child, &status, 0));
    return {readFile(pathOf(output)), readFile(pathOf(log)), WIFEXITED(status) ? WEXITSTATUS(status) : 0,
            WIFSIGNALED(status) ? WTERMSIG(status) : 0};
}

} // namespace scene::process
