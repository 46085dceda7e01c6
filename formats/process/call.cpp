#include "formats/process/call.h"

#include "formats/gltf/gltf.h"
#include "formats/io/external_image.h"
#include "formats/process/process.h"
#include "formats/process/protocol.h"

#include <algorithm>
#include <charconv>
#include <csignal>
#include <cstdlib>
#include <cstring>
#include <set>

#include <fcntl.h>

/// Defined only in programs outside the project: see formats.h.
extern "C" [[gnu::weak]] const char sceneToolsHelpers[];

namespace scene::process {
namespace {

Path locate(std::string_view program) {
    const char* folder = secure_getenv("SCENE_TOOLS_LIBEXEC");
    Path file = (folder ? Path(folder)
                        : std::filesystem::read_symlink("/proc/self/exe").parent_path().parent_path() / "libexec") /
                program;
    if (!folder && sceneToolsHelpers != nullptr && !std::filesystem::exists(file))
        file = Path(sceneToolsHelpers) / program;
    if (!std::filesystem::exists(file))
        throw Error("this format needs {}, which is missing; set SCENE_TOOLS_LIBEXEC to its folder", file.string());
    return file;
}

double timeLimit(const Pieces& input) {
    double seconds = 120;
    if (const char* text = secure_getenv("SCENE_TOOLS_TIME_LIMIT")) {
        const char* end = text + std::strlen(text);
        const auto parsed = std::from_chars(text, end, seconds);
        if (parsed.ec != std::errc() || parsed.ptr != end || !(seconds > 0))
            throw Error("SCENE_TOOLS_TIME_LIMIT must be a positive number of seconds, not '{}'", text);
        return seconds;
    }
    for (const Bytes& piece : input)
        seconds += 2e-6 * static_cast<double>(piece.size());
    return seconds;
}

[[noreturn]] void throwFailure(const Request& request, const Outcome& outcome) {
    const std::string who = fmt::format("the .{} {}", request.options.format, request.exporting ? "writer" : "reader");
    if (outcome.signal == SIGALRM)
        throw Error(Code::pastLimit, "{} passed its time limit of {:g} s; SCENE_TOOLS_TIME_LIMIT raises it", who,
                    request.seconds);
    if (outcome.signal == SIGKILL)
        throw Error(Code::systemFailure, "{} was killed, probably for lack of memory", who);
    if (outcome.signal != 0)
        throw Error(Code::systemFailure, "{} crashed with signal {}{}", who, outcome.signal,
                    request.exporting ? "" : "; the file is probably damaged");
    const std::string_view log = asText(outcome.log);
    throw Error(Code::systemFailure, "{} ended with status {} and no result: {}", who, outcome.exitStatus,
                log.substr(0, log.find('\n')));
}

/// The records of a run that went well. The last one is the result.
std::vector<Record> call(std::string_view program, const Request& request, const Descriptor& input, Notes& notes) {
    std::vector<std::string> arguments = argumentsOf(request);
    arguments.insert(arguments.begin(), locate(program).string());
    const Outcome outcome = runProcess(std::move(arguments), input);
    std::vector<Record> records = decodeRecords(outcome.output);
    for (const Record& record : records) {
        if (record.kind == Record::Kind::note)
            notes.push_back(diagnosticOf(record));
        if (record.kind == Record::Kind::source && request.options.access.noteFile)
            request.options.access.noteFile(record.text);
        if (record.kind == Record::Kind::error)
            throw Error(diagnosticOf(record));
    }
    if (records.empty() || records.back().kind != Record::Kind::result)
        throwFailure(request, outcome);
    return records;
}

/// `content` with `after` wherever an XML element holds just `before`, or a line ends with that word.
Bytes withName(Bytes content, std::string_view before, std::string_view after) {
    for (const std::string_view ends : {"><", " \n"}) {
        const std::string sought = fmt::format("{}{}{}", ends[0], before, ends[1]);
        std::string_view rest = asText(content);
        std::string text;
        for (size_t place = 0; (place = rest.find(sought)) != std::string_view::npos;
             rest.remove_prefix(place + sought.size()))
            text.append(rest.substr(0, place)).append(fmt::format("{}{}{}", ends[0], after, ends[1]));
        content = Bytes::owning(std::move(text += rest));
    }
    return content;
}

/// An importer does without a material library or a bump map that it cannot read. If the file is there, that would be
/// a wrong result. Only an image can wait with its error until its bytes are needed.
void checkSources(const std::vector<Record>& records, const Locator& locator) {
    std::set<Path> images;
    for (const Record& record : records)
        if (record.kind == Record::Kind::image)
            for (const Path& file : locator.meanings(record.text))
                images.insert(realPath(file));
    for (const Record& record : records)
        if (record.kind == Record::Kind::source && !images.contains(record.text))
            checkReadable(record.text, shownPath(record.text));
}

void attachImages(Scene& scene, const std::vector<Record>& records, const Locator& locator, Notes& notes) {
    size_t count = 0;
    for (const Record& record : records) {
        if (record.kind != Record::Kind::image)
            continue;
        const ImageId id(count++);
        if (record.text.empty() || id.index >= scene.images.size())
            continue;
        Image& image = scene.images.edit(id);
        image.view = {};
        image.mimeType.clear();
        image.data = externalImage(record.text, locator, notes);
    }
}

std::vector<Record> callToRead(std::string_view program, const Bytes& bytes, const Path& path,
                               const ReadOptions& options, Notes& notes) {
    // A pipe has been drained already, so its bytes are handed on in memory.
    const bool reopens = path != "-" && std::filesystem::is_regular_file(path);
    const Descriptor input(reopens ? open(path.c_str(), O_RDONLY | O_CLOEXEC) : memoryFile({bytes}));
    return call(program, {false, path, options, timeLimit({bytes})}, input, notes);
}

} // namespace

Answer ask(std::string_view program, const Bytes& bytes, const Path& path, const ReadOptions& options, Notes& notes) {
    const std::vector<Record> records = callToRead(program, bytes, path, options, notes);
    return {records.back().content.front(),
            records.front().kind == Record::Kind::shared ? records.front().content.front() : Bytes()};
}

Scene read(std::string_view program, const Bytes& bytes, const Path& path, const ReadOptions& options, Notes& notes) {
    const std::vector<Record> records = callToRead(program, bytes, path, options, notes);
    Scene scene = gltf::read(records.back().content.front(), path, options, notes);
    const Locator locator(path, options.access);
    checkSources(records, locator);
    attachImages(scene, records, locator, notes);
    return scene;
}

void write(std::string_view program, const Scene& scene, const Path& path, const WriteOptions& options,
           Transaction& files, Notes& notes) {
    Scene shown = scene;
    shown.defaultStage = scene.stage;
    const Pieces glb = gltf::writeGlb(shown, notes);
    const Request request{true, path, {.format = options.format}, timeLimit(glb)};
    std::vector<Record> records = call(program, request, Descriptor(memoryFile(glb)), notes);
    // Files that name others come last, when those have their names.
    const auto naming = std::ranges::stable_partition(records, [](const Record& record) {
        return record.kind != Record::Kind::result && !record.text.ends_with(".mtl");
    });
    for (const Record& record : records) {
        if (record.kind != Record::Kind::sideFile)
            continue;
        const Path taken = files.addBeside(path.parent_path() / safeFileName(record.text), record.content).filename();
        for (Record& other : naming)
            if (taken != record.text && !other.content.empty())
                other.content = {withName(other.content.front(), record.text, taken.native())};
    }
    files.add(path, records.back().content);
}

} // namespace scene::process
