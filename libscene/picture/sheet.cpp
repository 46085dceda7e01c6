#include "libscene/picture/sheet.h"

#include "libscene/picture/lettering.h"

#include <algorithm>
#include <cmath>

namespace scene {
namespace {

constexpr Pixel paper(255, 255, 255, 255);
constexpr Pixel ink(32, 32, 32, 255);
constexpr uint32_t gap = 4;

void drawLabel(Picture& sheet, std::string label, const Vec2f& corner, const Vec2f& room) {
    const auto letters = static_cast<size_t>(room.x / letterWidth(room.y));
    if (label.size() > letters)
        label = letters > 2 ? ".." + label.substr(label.size() + 2 - letters) : "";
    const float spare = room.x - static_cast<float>(label.size()) * letterWidth(room.y);
    drawText(sheet, label, corner + Vec2f(spare / 2, 0), room.y, ink);
}

} // namespace

Picture contactSheet(std::span<const SheetCell> cells) {
    PixelSize cell;
    for (const SheetCell& each : cells)
        cell = {std::max(cell.width, each.picture.size.width), std::max(cell.height, each.picture.size.height)};
    checkPictureSize(cell);
    const uint32_t labelHeight = std::max(18U, cell.width / 20);
    const PixelSize pitch{cell.width + gap, cell.height + labelHeight + gap};
    const auto columns = static_cast<size_t>(std::ceil(std::sqrt(cells.size())));
    const size_t rows = (cells.size() + columns - 1) / columns;
    const auto spanned = [](size_t count, uint32_t step) {
        return static_cast<uint32_t>(std::min<size_t>(count * step + gap, UINT32_MAX));
    };
    const PixelSize size{spanned(columns, pitch.width), spanned(rows, pitch.height)};
    checkPictureSize(size);

    Picture sheet(size, paper);
    for (size_t index = 0; index < cells.size(); ++index) {
        const Picture& picture = cells[index].picture;
        const size_t left = spanned(index % columns, pitch.width);
        const size_t top = spanned(index / columns, pitch.height);
        for (size_t y = 0; y < picture.size.height; ++y)
            std::copy_n(&picture.at(0, y), picture.size.width, &sheet.at(left, top + y));
        drawLabel(sheet, cells[index].label, Vec2f(left, top + cell.height), Vec2f(cell.width, labelHeight));
    }
    return sheet;
}

} // namespace scene
