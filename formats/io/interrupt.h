#pragma once

// Ctrl-C without litter. A signal handler can reach only global state, so this is the one place that has any.
namespace scene {

/// From now on, SIGINT, SIGTERM and SIGHUP end the process only once no `InterruptGuard` is alive.
void deferInterrupts();

/// Lives for as long as there are temporary files to remove.
class InterruptGuard {
public:
    InterruptGuard();
    InterruptGuard(const InterruptGuard&) = delete;
    InterruptGuard& operator=(const InterruptGuard&) = delete;
    /// The last one delivers the signal that has been waiting.
    ~InterruptGuard();

    /// Throws Error if a signal is waiting, so that the caller gives up and cleans up.
    static void check();
};

} // namespace scene
