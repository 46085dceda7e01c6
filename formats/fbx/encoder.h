#pragma once

#include "libscene/base/math.h"

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace scene::fbx {

/// Writes the records of a binary FBX 7.5 file. A value's C++ type decides its type in the file.
class Encoder {
public:
    static constexpr int32_t version = 7500;

    /// Bytes that are not text.
    struct Raw {
        std::string_view bytes;
    };

    Encoder();

    template <class... Values>
    void leaf(std::string_view name, const Values&... values) {
        const size_t start = putHeader(name);
        (put(values), ...);
        endValues(start, sizeof...(values));
        endRecord(start);
    }

    /// A record whose children follow, up to `close`.
    template <class... Values>
    void open(std::string_view name, const Values&... values) {
        open_.push_back(file_.size());
        leaf(name, values...);
    }
    void close();

    /// A child of Properties70.
    void property(std::string_view name, std::string_view type, const Vec3& value);
    template <class Value>
    void property(std::string_view name, std::string_view type, const Value& value) {
        leaf("P", name, type, labelOf(type), flagsOf(type), value);
    }

    /// The records that stand for the file's time, which the footer must match.
    void putFixedTime();
    std::string finish() &&;

private:
    static std::string_view labelOf(std::string_view type);
    static std::string_view flagsOf(std::string_view type);

    size_t putHeader(std::string_view name);
    void endValues(size_t start, size_t count);
    void endRecord(size_t start);
    void putSized(char type, std::string_view bytes);
    void putArray(char type, size_t count, std::string_view bytes);
    void put(bool value);
    void put(int32_t value);
    void put(int64_t value);
    void put(double value);
    void put(const char* text) { putSized('S', text); }
    void put(std::string_view text) { putSized('S', text); }
    void put(Raw raw) { putSized('R', raw.bytes); }
    void put(const std::vector<int32_t>& array);
    void put(const std::vector<double>& array);

    std::string file_;
    /// Where each open record starts.
    std::vector<size_t> open_;
};

} // namespace scene::fbx
