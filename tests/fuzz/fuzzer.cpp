#include "tests/fuzz/fuzzer.h"

#include "formats/gltf/gltf.h"

#include <atomic>
#include <cstdio>
#include <cstdlib>

namespace scene::fuzz {
namespace {

// libFuzzer's own allocations are not ours to judge.
std::atomic<bool> parsing = false;

[[noreturn]] void report(std::string_view finding) {
    fmt::print(stderr, "FINDING: {}\n", finding);
    std::abort();
}

/// The limits let a small file take hundreds of megabytes, which would leave no time for fuzzing. So memory runs out
/// early here, and only a request that no limit allows is a finding.
void checkAllocation(size_t size) {
    constexpr size_t affordable = size_t{2} << 20U;
    constexpr size_t outsized = size_t{3} << 29U;
    if (size > outsized)
        report(fmt::format("an allocation of {} bytes", size));
    if (size > affordable)
        throw std::bad_alloc();
}

} // namespace

void attempt(const std::function<void()>& step) {
    try {
        step();
    } catch (const Error&) {          // NOLINT(bugprone-empty-catch)
    } catch (const std::bad_alloc&) { // NOLINT(bugprone-empty-catch)
    }
}

Path inputPath() {
    return std::filesystem::current_path() / "input";
}

ReadOptions confined() {
    return {.access = {.confine = std::filesystem::current_path()}};
}

std::pair<Bytes, Bytes> splitAtZero(const Bytes& file) {
    const size_t zero = std::min(asText(file).find('\0'), file.size());
    const size_t rest = std::min(zero + 1, file.size());
    return {file.slice(0, zero), file.slice(rest, file.size() - rest)};
}

void writeAndReread(const Scene& scene) {
    Notes notes;
    const Bytes written = joined(gltf::writeGlb(scene, notes));
    try {
        gltf::read(written, inputPath(), confined(), notes);
    } catch (const Error& error) {
        report(fmt::format("our own output is refused: {}", error.what()));
    }
}

} // namespace scene::fuzz

void* operator new(size_t size) {
    if (scene::fuzz::parsing)
        scene::fuzz::checkAllocation(size);
    return std::malloc(size);
}

void* operator new(size_t size, const std::nothrow_t& /*tag*/) noexcept {
    return std::malloc(size);
}

void operator delete(void* memory) noexcept {
    std::free(memory);
}

void operator delete(void* memory, size_t /*size*/) noexcept {
    std::free(memory);
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
    using namespace scene;
    const Bytes input({reinterpret_cast<const std::byte*>(data), size}, nullptr);
    const size_t end = asText(input).find('\n');
    if (end == std::string_view::npos)
        return -1;
    const Bytes file = joined({input.slice(end + 1, size - end - 1)});
    fuzz::parsing = true;
    fuzz::attempt([&] { fuzz::parse(asText(input).substr(0, end), file); });
    fuzz::parsing = false;
    return 0;
}
