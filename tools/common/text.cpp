#include "tools/common/text.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace scene::cli {
namespace {

/// In characters, which UTF-8's continuation bytes are not.
size_t widthOf(std::string_view text) {
    return std::count_if(text.begin(), text.end(),
                         [](char c) { return (static_cast<unsigned char>(c) & 0xc0U) != 0x80; });
}

} // namespace

std::string printable(std::string_view text) {
    std::string safe;
    safe.reserve(text.size());
    for (size_t i = 0; i < text.size(); ++i) {
        const auto byte = static_cast<unsigned char>(text[i]);
        // U+0080 to U+009F are controls too, and some terminals obey them.
        const bool wideControl = byte == 0xc2 && i + 1 < text.size() && static_cast<unsigned char>(text[i + 1]) < 0xa0;
        if (wideControl)
            safe += fmt::format("\\u{:04x}", static_cast<unsigned char>(text[++i]));
        else if (byte < ' ' || byte == 0x7f)
            safe += byte == '\n' ? "\\n" : byte == '\t' ? "\\t" : fmt::format("\\x{:02x}", byte);
        else
            safe += text[i];
    }
    return safe;
}

std::string alignedTable(const std::vector<std::vector<std::string>>& rows) {
    struct Column {
        size_t width = 0;
        bool numeric = true;
    };
    std::vector<Column> columns;
    for (const auto& row : rows) {
        columns.resize(std::max(columns.size(), row.size()));
        for (size_t i = 0; i < row.size(); ++i) {
            // One very long name must not pad every other row.
            constexpr size_t widest = 80;
            columns[i].width = std::max(columns[i].width, std::min(widthOf(printable(row[i])), widest));
            columns[i].numeric =
                columns[i].numeric && (&row == rows.data() || row[i].empty() || csv::looksNumeric(row[i]));
        }
    }
    std::string table;
    for (const auto& row : rows) {
        std::string line;
        for (size_t i = 0; i < row.size(); ++i) {
            const std::string cell = printable(row[i]);
            const std::string gap(columns[i].width - std::min(columns[i].width, widthOf(cell)), ' ');
            line.append(columns[i].numeric ? gap + cell : cell + gap).append("  ");
        }
        table.append(line, 0, line.find_last_not_of(' ') + 1).append("\n");
    }
    return table;
}

} // namespace scene::cli
