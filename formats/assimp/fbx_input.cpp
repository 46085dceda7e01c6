#include "formats/assimp/fbx_input.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <utility>

namespace scene::assimp {
namespace {

using namespace std::string_view_literals;

/// Version 7500, whose sizes have 64 bits.
constexpr std::string_view fileHeader = "Kaydara FBX Binary  \0\x1a\0\x4c\x1d\0\0"sv;
/// Where the record ends, the count and the size of its values, and the length of its name. All zeros close a list.
constexpr size_t recordHeaderSize = 25;

/// Writes the part of a file that falls into a window, and counts the rest.
class Writer {
public:
    Writer(size_t start, std::span<char> window) : start_(start), window_(window) {}

    /// Returns the file's size.
    size_t write(const fbx::Record& top) {
        put(fileHeader);
        putList(top);
        return place_;
    }

private:
    void putAt(size_t place, std::string_view bytes) {
        const size_t first = std::max(place, start_);
        const size_t end = std::min(place + bytes.size(), start_ + window_.size());
        if (first < end)
            bytes.copy(&window_[first - start_], end - first, first - place);
    }

    void put(std::string_view bytes) { putAt(std::exchange(place_, place_ + bytes.size()), bytes); }

    template <class T>
    static std::string_view bytesOf(const T& value) {
        return asText(std::as_bytes(std::span(&value, 1)));
    }

    void putList(const fbx::Record& parent) {
        for (const fbx::Record& record : parent.children)
            putRecord(record);
        put(bytesOf(std::array<char, recordHeaderSize>()));
    }

    void putRecord(const fbx::Record& record) {
        const size_t header = std::exchange(place_, place_ + recordHeaderSize - 1);
        put(bytesOf(static_cast<uint8_t>(record.name.size())));
        put(record.name);
        const size_t values = place_;
        for (const fbx::Value& value : record.values)
            putValue(value);
        const size_t valuesSize = place_ - values;
        if (record.hasList)
            putList(record);
        putAt(header, bytesOf(std::array<uint64_t, 3>{place_, record.values.size(), valuesSize}));
    }

    void putValue(const fbx::Value& value) {
        if (const std::string_view doubles = value.plainDoubles(); !doubles.empty()) {
            putAsFloats(doubles);
            return;
        }
        // Assimp knows only one of the three types of one byte. Audio clips have another.
        put(bytesOf(value.type == 'B' || value.type == 'Z' ? 'C' : value.type));
        if (value.type == 'S' || value.type == 'R')
            put(bytesOf(static_cast<uint32_t>(value.data.size())));
        put(value.data);
    }

    void putAsFloats(std::string_view doubles) {
        const auto count = static_cast<uint32_t>(doubles.size() / sizeof(double));
        const uint32_t size = count * sizeof(float);
        put("f");
        put(bytesOf(std::array<uint32_t, 3>{count, 0, size}));
        if (place_ >= start_ + window_.size()) {
            place_ += size;
            return;
        }
        for (size_t place = 0; place < doubles.size(); place += sizeof(double)) {
            double value = 0;
            std::memcpy(&value, &doubles[place], sizeof value);
            put(bytesOf(static_cast<float>(value)));
        }
    }

    size_t start_;
    std::span<char> window_;
    size_t place_ = 0;
};

} // namespace

Input fbxInput(const fbx::Record& top) {
    return {Writer(0, {}).write(top), [&top](size_t start, std::span<char> into) { Writer(start, into).write(top); }};
}

} // namespace scene::assimp
