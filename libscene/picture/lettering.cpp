#include "libscene/picture/lettering.h"

#include "libscene/base/lanes.h"

#include <algorithm>
#include <array>

namespace scene {
namespace {

/// From the space to the tilde, then the box. Each pair of digits is a point, x and y, and a space lifts the pen.
/// Letters span x 0 to 4. Capitals start at y 0, small letters at 2, both stand on 6, and tails reach 8.
// clang-format off
constexpr std::array<std::string_view, 96> glyphs{
    "", "2024 2626", "1012 3032", "1016 3036 0242 0444", "4111021333443505 2026", "0640 0010110100 3545463635",
    "461211203132040516264344", "2022", "30212637", "10212617", "2125 0244 0442", "2125 0343", "252617", "0343", "2626",
    "0640", "103041453616050110 2323", "112026 1636", "01103041420646", "01103041423323 334445361605", "36300444",
    "4000033243453606", "30100105163645443303", "004016", "103041423313020110 1304051636454433",
    "16364541301001021343", "2222 2626", "2222 252617", "410345", "0242 0444", "014305", "011030414223 2626",
    "44242242 444130100105163646", "062046 1434", "06003041423303 3344453606", "4130100105163645", "06003041453606",
    "40000646 0333", "400006 0333", "41301001051636454323", "0006 4046 0343", "1030 2026 1636", "204045361605",
    "0006 400346", "000646", "0600234046", "06004640", "103041453616050110", "06003041423303",
    "103041453616050110 2447", "06003041423303 2346", "413010010213334445361605", "0040 2026", "000516364540", "002640",
    "0016233640", "0046 4006", "002340 2326", "00400646", "30101737", "0046", "10303717", "022042", "0747", "1021",
    "12324346 441405163645", "0006 03123243453606", "421203051646", "4046 4332120305163645", "044443321203051636",
    "40302126 1242", "42473818 4332120305163645", "0006 0312324346", "122226 1636 2020", "12323728 1828 3030",
    "0006 320446", "102026 1636", "0206 03122326 23324346", "0206 0312324346", "123243453616050312",
    "0208 03123243453606", "4248 4332120305163645", "1216 13223242", "4212031434453606", "10152636 0232",
    "0205163645 4246", "022642", "0216233642", "0246 4206", "0226 421808", "02420646", "3021221324252637", "2027",
    "1021223324252617", "03123342", "0141460601"};
// clang-format on

constexpr float lineUnits = 12;
constexpr float letterUnits = 5.6F;
/// From a letter's cell to the origin of its points.
constexpr Vec2f inset(0.8F, 2.4F);

float distanceToStroke(const Vec2f& point, const Vec2f& from, const Vec2f& to) {
    const float along = render::saturate(glm::dot(point - from, to - from) / glm::dot(to - from, to - from));
    return glm::distance(point, glm::mix(from, to, along));
}

std::vector<Stroke> strokesOf(std::string_view glyph) {
    const auto corner = [&](size_t index) { return Vec2f(glyph[index] - '0', glyph[index + 1] - '0'); };
    std::vector<Stroke> strokes;
    for (size_t index = 0; index + 4 <= glyph.size(); index += 2) {
        if (glyph[index + 2] == ' ')
            ++index;
        else
            strokes.push_back({corner(index), corner(index + 2)});
    }
    return strokes;
}

std::vector<std::string_view> glyphsOf(std::string_view text) {
    std::vector<std::string_view> found;
    for (const char letter : text)
        if (const auto code = static_cast<uint8_t>(letter);
            (code & 0xC0U) != 0x80) // Not the rest of a UTF-8 character.
            found.push_back(code >= ' ' && code <= '~' ? glyphs.at(code - ' ') : glyphs.back());
    return found;
}

float distanceToGlyph(const Vec2f& point, std::span<const Stroke> glyph) {
    float distance = lineUnits;
    for (const auto& [from, to] : glyph)
        distance = std::min(distance, distanceToStroke(point, from, to));
    return distance;
}

void drawGlyph(Picture& picture, std::span<const Stroke> glyph, const Vec2f& corner, float height, Pixel ink) {
    const float unit = height / lineUnits;
    const Vec2f low = glm::max(corner, 0.0F);
    const Vec2f high =
        glm::min(corner + Vec2f(letterWidth(height), height), Vec2f(picture.size.width, picture.size.height));
    for (auto y = static_cast<uint32_t>(low.y); static_cast<float>(y) < high.y; ++y) {
        for (auto x = static_cast<uint32_t>(low.x); static_cast<float>(x) < high.x; ++x) {
            const float distance = distanceToGlyph((Vec2f(x, y) + 0.5F - corner) / unit - inset, glyph);
            const float inked = render::saturate((0.42F - distance) * unit + 0.5F);
            picture.at(x, y) = glm::mix(Vec4f(picture.at(x, y)), Vec4f(ink), inked) + 0.5F;
        }
    }
}

} // namespace

float letterWidth(float height) {
    return height * letterUnits / lineUnits;
}

void drawText(Picture& picture, std::string_view text, const Vec2f& corner, float height, Pixel ink) {
    Vec2f pen = corner;
    for (const std::string_view glyph : glyphsOf(text)) {
        drawGlyph(picture, strokesOf(glyph), pen, height, ink);
        pen.x += letterWidth(height);
    }
}

std::vector<Stroke> textStrokes(std::string_view text, float height) {
    std::vector<Stroke> strokes;
    Vec2f pen = inset;
    for (const std::string_view glyph : glyphsOf(text)) {
        for (const auto& [from, to] : strokesOf(glyph))
            strokes.push_back({(pen + from) * height / lineUnits, (pen + to) * height / lineUnits});
        pen.x += letterUnits;
    }
    return strokes;
}

} // namespace scene
