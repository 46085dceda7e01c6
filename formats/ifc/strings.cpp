#include "formats/ifc/strings.h"

#include "formats/io/file.h"
#include "formats/io/lines.h"

#include <iconv.h>

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <cstdint>

namespace scene::ifc {
namespace {

/// What the names of products are made of, in IFC2X3, IFC4 and IFC4X3.
constexpr std::string_view classWords =
    "Accessory Action Actuator Air Alarm Alignment Anchor Annotation Appliance Assembly Audio Bar Beam Bearing Board "
    "Boiler Borehole Box Bridge Building Built Bundle Burner Cable Caisson Cant Carrier Case Chamber Chamfer Chiller "
    "Chimney Civil Coil Column Common Communications Compressor Condenser Conduit Connection Control Controller "
    "Conversion Conveyor Cooled Cooler Cooling Course Covering Curtain Curve Cut Damper Deep Device Discrete "
    "Distribution Door Duct Earthworks Edge Electric Electrical Element Elemented Energy Engine Equipment Evaporative "
    "Evaporator Exchanger External Facility Fan Fastener Feature Fill Filter Fire Fitting Fixture Flight Flow Footing "
    "Foundation Furnishing Furniture Generator Geographic Geomodel Geoslice Geotechnical Grid Heat Heater Horizontal "
    "Humidifier Ifc Impact Instrument Interceptor Isolator Junction Kerb Lamp Light Linear Liquid Marine Mechanical "
    "Medical Member Mesh Meter Mobile Mooring Motor Moving Navigation Opening Outlet Part Pavement Pile Pipe Planar "
    "Plate Point Port Positioning Project Projection Protection Protective Proxy Pump Rail Railing Railway Ramp "
    "Reaction Recovery Referent Reinforced Reinforcing Road Roof Rounded Sanitary Segment Sensor Shading Sign Signal "
    "Silencer Site Slab Soil Solar Space Spatial Stack Stair Standard Storage Storey Stratum Structural Suppression "
    "Surface Switching System Tank Telecommunications Tendon Terminal Time To Tower Track Transformer Transport "
    "Treatment Tripping Tube Unit Unitary Valve Varying Vehicle Vertical Vibration Virtual Visual Voiding Wall Waste "
    "Window Zone ";

/// Empty if `bytes` are not in that encoding.
std::string toUtf8(std::string bytes, const std::string& encoding) {
    iconv_t converter = iconv_open("UTF-8", encoding.c_str());
    if (std::bit_cast<intptr_t>(converter) == -1)
        return {};
    std::string result(bytes.size() * 3, '\0');
    std::array places{bytes.data(), result.data()};
    std::array left{bytes.size(), result.size()};
    iconv(converter, &places[0], &left[0], &places[1], &left[1]);
    iconv_close(converter);
    result.resize(left[0] == 0 ? result.size() - left[1] : 0);
    return result;
}

std::string fromHex(std::string_view digits) {
    std::string bytes;
    for (uint8_t byte = 0; digits.size() >= 2; digits.remove_prefix(2)) {
        std::from_chars(digits.data(), digits.data() + 2, byte, 16);
        bytes += static_cast<char>(byte);
    }
    return bytes;
}

} // namespace

std::string decodedString(std::string_view text) {
    std::string plain(text);
    std::erase_if(plain, [](char letter) { return letter == '\n' || letter == '\r'; });
    if (std::ranges::any_of(plain, [](uint8_t byte) { return byte > 127; }) && toUtf8(plain, "UTF-8").empty())
        plain = toUtf8(plain, "ISO-8859-1");
    std::string result;
    std::string page = "ISO-8859-1";
    for (text = plain; !text.empty();) {
        size_t length = 1;
        if (text.starts_with("\\S\\") && text.size() > 3) {
            result += toUtf8({static_cast<char>(text[3] | 0x80)}, page);
            length = text.substr(3).starts_with("''") ? 5 : 4;
        } else if (text.starts_with("\\P") && text.size() > 3 && text[3] == '\\') {
            page.back() = static_cast<char>('1' + text[2] - 'A');
            length = 4;
        } else if (text.starts_with("\\X\\") && text.size() > 4) {
            result += toUtf8(fromHex(text.substr(3, 2)), "ISO-8859-1");
            length = 5;
        } else if (text.starts_with("\\X2\\") || text.starts_with("\\X4\\")) {
            const std::string_view digits = text.substr(4, text.find('\\', 4) - 4);
            result += toUtf8(fromHex(digits), text[2] == '2' ? "UTF-16BE" : "UTF-32BE");
            length = std::min(digits.size() + 8, text.size());
        } else {
            result += text.front();
            length = text.starts_with("''") || text.starts_with("\\\\") ? 2 : 1;
        }
        text.remove_prefix(length);
    }
    return result;
}

std::string className(std::string_view type) {
    const std::string lower = toLower(type);
    std::string name;
    while (name.size() < lower.size()) {
        std::string_view longest;
        for (std::string_view words = classWords; !words.empty();)
            if (const std::string_view word = takeWord(words);
                word.size() > longest.size() && lower.compare(name.size(), word.size(), toLower(word)) == 0)
                longest = word;
        if (longest.empty())
            return std::string(type);
        name += longest;
    }
    return name;
}

} // namespace scene::ifc
