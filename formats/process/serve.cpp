#include "formats/process/serve.h"

#include "formats/gltf/gltf.h"
#include "formats/process/process.h"
#include "formats/process/protocol.h"
#include "libscene/base/limits.h"

#include <algorithm>
#include <csignal>
#include <cstdio>
#include <fstream>
#include <mutex>

#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <unistd.h>

namespace scene::process {
namespace {

/// The process ends with the tool that started it or after `seconds`, and leaves no core file.
void limitLife(double seconds) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    const rlimit noCore{0, 0};
    setrlimit(RLIMIT_CORE, &noCore);
    const auto microseconds = static_cast<int64_t>(std::clamp(seconds * 1e6, 1.0, 1e14));
    const itimerval timer{{}, {microseconds / 1'000'000, microseconds % 1'000'000}};
    setitimer(ITIMER_REAL, &timer, nullptr);
}

/// A few bytes can declare billions of vertices or copies. The limit counts from what is in use already, which is
/// terabytes under a sanitizer.
void limitMemory(size_t inputSize) {
    size_t pages = 0;
    std::ifstream("/proc/self/statm") >> pages;
    rlimit limit{};
    getrlimit(RLIMIT_DATA, &limit);
    limit.rlim_cur = std::min<rlim_t>(limit.rlim_cur, pages * getpagesize() + limits::decodedBytes + 500 * inputSize);
    setrlimit(RLIMIT_DATA, &limit);
}

/// Runs `read` on stdin. It adds its records to those of the files that it finds.
template <class Read>
std::vector<Record> reading(const Request& request, Read read) {
    const Bytes bytes = readFile("-");
    limitMemory(bytes.size());
    std::vector<Record> records;
    std::mutex mutex;
    ReadOptions options = request.options;
    options.access.noteFile = [&](const Path& file) {
        const std::scoped_lock lock(mutex);
        records.push_back({Record::Kind::source, file});
    };
    read(bytes, options, records);
    return records;
}

std::vector<Record> imported(const Request& request, Importer importer, Notes& notes) {
    return reading(request, [&](const Bytes& bytes, const ReadOptions& options, std::vector<Record>& records) {
        Scene scene = importer(bytes, request.path, options, notes);
        for (const ImageId image : scene.images.ids()) {
            records.push_back({Record::Kind::image, scene.images[image].data.uri});
            if (!records.back().text.empty())
                leaveBehind(scene.images.edit(image));
        }
        records.push_back({Record::Kind::result, {}, gltf::writeGlb(scene, notes)});
    });
}

/// Starts the reply with a record of `size` zeros, and maps them.
std::span<std::byte> share(int reply, size_t size) {
    const Bytes start = recordStart(Record::Kind::shared, {}, size);
    append(reply, {start});
    checked(ftruncate(reply, checked(lseek(reply, static_cast<off_t>(padded(size)), SEEK_CUR))));
    void* memory = mmap(nullptr, start.size() + size, PROT_READ | PROT_WRITE, MAP_SHARED, reply, 0);
    if (memory == MAP_FAILED)
        throw std::bad_alloc();
    return {static_cast<std::byte*>(memory) + start.size(), size};
}

std::vector<Record> exported(const Request& request, Exporter exporter, Notes& notes) {
    if (!exporter)
        throw Error("cannot write .{} files", request.options.format);
    const Scene scene = gltf::read(readFile("-"), "-", {}, notes);
    const Exported files = exporter(scene, request.path, {request.options.format}, notes);
    std::vector<Record> records;
    records.reserve(files.sideFiles.size() + 1);
    for (const auto& [name, content] : files.sideFiles)
        records.push_back({Record::Kind::sideFile, name, {content}});
    records.push_back({Record::Kind::result, {}, {files.content}});
    return records;
}

using Work = std::function<std::vector<Record>(const Request&, int reply, Notes&)>;

std::vector<Record> answer(const Request& request, int reply, const Work& work) {
    Notes notes;
    std::vector<Record> outcome;
    try {
        outcome = work(request, reply, notes);
    } catch (const Error& error) {
        outcome = {recordOf(Record::Kind::error, error.diagnostic())};
    } catch (const std::bad_alloc&) {
        outcome = {recordOf(Record::Kind::error,
                            {Code::pastLimit, {}, "out of memory, or past the limit for a file of this size"})};
    } catch (const std::exception& error) {
        outcome = {recordOf(Record::Kind::error, {Code::invalid, {}, error.what()})};
    }
    std::vector<Record> records;
    for (const Diagnostic& note : notes)
        records.push_back(recordOf(Record::Kind::note, note));
    records.insert(records.end(), outcome.begin(), outcome.end());
    return records;
}

int serveWith(int argc, char** argv, const Work& work) noexcept {
    try {
        const Request request = parseRequest(std::span(argv, argc).subspan(1));
        limitLife(request.seconds);
        // What a library prints must not end up among the records.
        const Descriptor reply(dup(STDOUT_FILENO));
        dup2(STDERR_FILENO, STDOUT_FILENO);
        withThreads(request.threads, [&] { append(reply.get(), encodeRecords(answer(request, reply.get(), work))); });
        return 0;
    } catch (const std::exception& error) {
        std::fprintf(stderr, "%s\n", error.what()); // NOLINT(cert-err33-c)
        return 2;
    }
}

} // namespace

void releasePages(std::string_view part) {
    const size_t page = getpagesize();
    void* start = const_cast<char*>(part.data());
    size_t size = part.size();
    // Only a mapped file's pages come back. Reading stdin in any other way moves its position, if it has one.
    if (std::align(page, page, start, size) && lseek(STDIN_FILENO, 0, SEEK_CUR) == 0)
        madvise(start, size / page * page, MADV_DONTNEED);
}

int serve(int argc, char** argv, Importer importer, Exporter exporter) noexcept {
    return serveWith(argc, argv, [=](const Request& request, int /*reply*/, Notes& notes) {
        return request.exporting ? exported(request, exporter, notes) : imported(request, importer, notes);
    });
}

int serve(int argc, char** argv, Responder responder) noexcept {
    return serveWith(argc, argv, [=](const Request& request, int reply, Notes& notes) {
        return reading(request, [&](const Bytes& bytes, const ReadOptions& options, std::vector<Record>& records) {
            const Bytes result =
                responder(bytes, request.path, options, [&](size_t size) { return share(reply, size); }, notes);
            records.push_back({Record::Kind::result, {}, {result}});
        });
    });
}

} // namespace scene::process
