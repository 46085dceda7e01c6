#include "formats/assimp/fbx_records.h"

#include "formats/export/encoding.h"

#include <cstring>

namespace scene::assimp {
namespace {

constexpr size_t fileHeaderSize = 27;
/// Where the record ends, the count and the size of its values, and the length of its name. All zeros close a list.
constexpr size_t recordHeaderSize = 25;
constexpr size_t footerIdSize = 16;
constexpr size_t footerTailSize = 144;

/// A record whose children are being copied.
struct Open {
    size_t oldEnd;
    size_t newStart;
    bool hasList;
};

uint64_t wordAt(std::string_view file, size_t place) {
    uint64_t word = 0;
    file.copy(reinterpret_cast<char*>(&word), sizeof word, place);
    return word;
}

/// `text` ends with the record's one value.
void resetIfDate(std::string& text, std::string_view name) {
    const bool isTime = name == "Hour" || name == "Minute" || name == "Second";
    if (!isTime && name != "Year" && name != "Month" && name != "Day")
        return;
    text.resize(text.size() - sizeof(int32_t));
    appendBytes<int32_t>(text, name == "Year" ? 1970 : static_cast<int32_t>(!isTime));
}

void close(std::string& text, const Open& record) {
    text.append(record.hasList ? recordHeaderSize : 0, '\0');
    const uint64_t end = text.size();
    std::memcpy(&text[record.newStart], &end, sizeof end);
}

} // namespace

std::string mendFbx(std::string_view file) {
    std::string text(file.substr(0, fileHeaderSize));
    size_t place = fileHeaderSize;
    std::vector<Open> open;
    while (!open.empty() || wordAt(file, place) != 0) {
        if (!open.empty() && open.back().oldEnd - place <= recordHeaderSize) {
            place = open.back().oldEnd;
            close(text, open.back());
            open.pop_back();
            continue;
        }
        const size_t end = wordAt(file, place);
        const size_t valuesSize = wordAt(file, place + 2 * sizeof(uint64_t));
        const std::string_view name =
            file.substr(place + recordHeaderSize, static_cast<uint8_t>(file[place + recordHeaderSize - 1]));
        const size_t size = recordHeaderSize + name.size() + valuesSize;
        open.push_back({end, text.size(), place + size < end || valuesSize == 0});
        text += file.substr(place, size);
        resetIfDate(text, name);
        place += size;
    }
    text += file.substr(place, recordHeaderSize + footerIdSize);
    text.append(footerIdSize - text.size() % footerIdSize, '\0');
    return text += file.substr(file.size() - footerTailSize);
}

} // namespace scene::assimp
