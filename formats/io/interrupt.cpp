#include "formats/io/interrupt.h"

#include "libscene/base/error.h"

#include <atomic>
#include <csignal>

namespace scene {
namespace {

std::atomic<int> guards = 0;
std::atomic<int> waitingSignal = 0;

void deliver(int number) {
    std::signal(number, SIG_DFL);
    std::raise(number);
}

void onSignal(int number) {
    // A second signal means that the user will not wait.
    if (waitingSignal.exchange(number) != 0 || guards == 0)
        deliver(number);
}

} // namespace

void deferInterrupts() {
    for (const int number : {SIGINT, SIGTERM, SIGHUP})
        if (std::signal(number, onSignal) == SIG_IGN) // As under nohup.
            std::signal(number, SIG_IGN);
}

InterruptGuard::InterruptGuard() {
    ++guards;
}

InterruptGuard::~InterruptGuard() {
    if (--guards == 0 && waitingSignal != 0)
        deliver(waitingSignal);
}

void InterruptGuard::check() {
    if (waitingSignal != 0)
        throw Error("interrupted");
}

} // namespace scene
