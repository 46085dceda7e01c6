#include "formats/fbx/encoder.h"

#include "formats/snapshot/encoding.h"
#include "libscene/base/error.h"

#include <cstring>

namespace scene::fbx {
namespace {

using namespace std::string_view_literals;

/// Where the record ends, the count and the size of its values, and the length of its name. All zeros close a list.
constexpr size_t headerSize = 25;

// Autodesk's reader checks a file's id and its footer against its time, so these three belong together.
constexpr std::string_view fixedTime = "1970-01-01 10:00:00:000";
constexpr std::string_view fileId = "\x28\xb3\x2a\xeb\xb6\x24\xcc\xc2\xbf\xc8\xb0\x2a\xa9\x2b\xfc\xf1";
constexpr std::string_view footerId = "\xfa\xbc\xab\x09\xd0\xc8\xd4\x66\xb1\x76\xfb\x83\x1c\xf7\x26\x7e";
constexpr std::string_view lastBytes = "\xf8\x5a\x8c\x6a\xde\xf5\xd9\x7e\xec\xe9\x0c\xe3\x75\x8f\x29\x0b";

void store(std::string& file, size_t place, uint64_t number) {
    std::memcpy(&file[place], &number, sizeof number);
}

} // namespace

Encoder::Encoder() : file_("Kaydara FBX Binary  \0\x1a\0"sv) {
    appendBytes(file_, version);
}

std::string_view Encoder::labelOf(std::string_view type) {
    if (type == "int")
        return "Integer";
    return type == "double" ? "Number" : "";
}

/// Types in capitals can be animated.
std::string_view Encoder::flagsOf(std::string_view type) {
    return type.front() < 'a' && type != "KString" ? "A" : "";
}

void Encoder::property(std::string_view name, std::string_view type, const Vec3& value) {
    leaf("P", name, type, "", flagsOf(type), value.x, value.y, value.z);
}

size_t Encoder::putHeader(std::string_view name) {
    const size_t start = file_.size();
    file_.append(headerSize - 1, '\0').append(1, static_cast<char>(name.size())).append(name);
    return start;
}

void Encoder::endValues(size_t start, size_t count) {
    const size_t values = start + headerSize + static_cast<uint8_t>(file_[start + headerSize - 1]);
    store(file_, start + sizeof(uint64_t), count);
    store(file_, start + 2 * sizeof(uint64_t), file_.size() - values);
}

void Encoder::endRecord(size_t start) {
    store(file_, start, file_.size());
}

void Encoder::close() {
    file_.append(headerSize, '\0');
    endRecord(open_.back());
    open_.pop_back();
}

void Encoder::putSized(char type, std::string_view bytes) {
    if (bytes.size() > UINT32_MAX)
        throw Error("a mesh or a picture is larger than the 4 GiB that FBX can hold in one piece");
    if (type != 0)
        file_ += type;
    appendBytes(file_, static_cast<uint32_t>(bytes.size()));
    file_ += bytes;
}

void Encoder::putArray(char type, size_t count, std::string_view bytes) {
    constexpr uint32_t uncompressed = 0;
    appendBytes(file_ += type, std::array{static_cast<uint32_t>(count), uncompressed});
    putSized(0, bytes);
}

void Encoder::put(bool value) {
    appendBytes(file_ += 'C', value);
}

void Encoder::put(int32_t value) {
    appendBytes(file_ += 'I', value);
}

void Encoder::put(int64_t value) {
    appendBytes(file_ += 'L', value);
}

void Encoder::put(double value) {
    appendBytes(file_ += 'D', value);
}

void Encoder::put(const std::vector<int32_t>& array) {
    putArray('i', array.size(), asText(std::as_bytes(std::span(array))));
}

void Encoder::put(const std::vector<double>& array) {
    putArray('d', array.size(), asText(std::as_bytes(std::span(array))));
}

void Encoder::putFixedTime() {
    leaf("FileId", Raw{fileId});
    leaf("CreationTime", fixedTime);
}

std::string Encoder::finish() && {
    constexpr size_t alignment = 16;
    constexpr size_t reserved = 120;
    file_.append(headerSize, '\0').append(footerId).append(sizeof(uint32_t), '\0');
    file_.append(alignment - file_.size() % alignment, '\0');
    appendBytes(file_, version);
    return std::move(file_.append(reserved, '\0').append(lastBytes));
}

} // namespace scene::fbx
