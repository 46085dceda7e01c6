#include "formats/dae/document.h"

#include "formats/conventions/input.h"
#include "formats/io/lines.h"
#include "formats/io/uri.h"

#include <algorithm>
#include <charconv>
#include <cmath>

namespace scene::dae {
namespace {

/// Some exporters write their locale's decimal comma, and Windows writes NaN as -1.#IND.
std::optional<double> oddNumber(std::string_view word) {
    if (word.find('#') != std::string_view::npos)
        return std::nan("");
    std::string text(word.substr(0, word.size() - (word.ends_with(',') ? 1 : 0)));
    std::ranges::replace(text, ',', '.');
    char* end = nullptr;
    const double number = std::strtod(text.c_str(), &end);
    return *end == 0 ? std::optional(number) : std::nullopt;
}

/// `odd` gets each word that is no plain number.
template <class Number, class Stored, class Odd>
std::vector<Stored> parseList(Element element, const Odd& odd) {
    std::vector<Stored> list;
    // A comment divides a text.
    for (const Element piece : element) {
        std::string_view text = piece.value();
        for (skipSpace(text); !text.empty(); skipSpace(text)) {
            Number number{};
            const auto [end, status] = std::from_chars(text.begin(), text.end(), number);
            if (status == std::errc() && (end == text.end() || isSpace(*end)))
                text = {end, text.end()};
            else
                number = odd(takeWord(text));
            list.push_back(static_cast<Stored>(number));
        }
    }
    return list;
}

Element accessorOf(Element source) {
    return source.child("technique_common").child("accessor");
}

/// Where in each element the values lie. A param without a name is passed over, unless none has one.
std::vector<size_t> placesIn(Element accessor, size_t length) {
    const bool named = accessor.find_child([](Element param) { return param.attribute("name"); });
    const size_t stride = accessor.attribute("stride").as_uint();
    std::vector<size_t> places;
    size_t place = 0;
    for (const Element param : accessor.children("param"))
        for (const size_t end = place + (attributeOf(param, "type") == "float4x4" ? 16 : 1); place < end; ++place)
            if ((!named || param.attribute("name")) && (stride == 0 || place < stride))
                places.push_back(place);
    // One param often stands for a whole matrix or vector.
    for (const bool whole = place <= 1; whole && place < std::clamp<size_t>(stride, 1, length + 1); ++place)
        places.push_back(place);
    return places.empty() ? std::vector<size_t>{0} : places;
}

/// Counts are often wrong, so it gives no more than the array holds.
template <class T>
Source<T> select(std::vector<T> array, Element accessor) {
    const std::vector<size_t> places = placesIn(accessor, array.size());
    const size_t offset = accessor.attribute("offset").as_uint();
    const size_t stride = std::max<size_t>(accessor.attribute("stride").as_uint(), places.back() + 1);
    const size_t held =
        offset + places.back() < array.size() ? (array.size() - offset - places.back() - 1) / stride + 1 : 0;
    const size_t count = std::min<size_t>(held, accessor.attribute("count").as_uint(UINT32_MAX));
    size_t kept = 0;
    for (size_t index = 0; index < count; ++index)
        for (const size_t place : places)
            array[kept++] = array[offset + index * stride + place];
    array.resize(kept);
    return {places.size(), std::move(array)};
}

} // namespace

std::string nameOf(Element element) {
    return element.attribute("name").as_string(element.attribute("id").as_string(element.attribute("sid").value()));
}

std::string_view textOf(Element element) {
    return trimmed(element.text().get());
}

Element inputOf(Element parent, const char* semantic) {
    return parent.find_child_by_attribute("input", "semantic", semantic);
}

Element extraOf(Element owner, const char* kind) {
    const auto within = [&](Element parent) {
        for (const Element technique : parent.children("technique"))
            if (const Element found = technique.find_node([&](Element each) {
                    return is(each, kind) || (is(each, "param") && attributeOf(each, "sid") == kind);
                }))
                return found;
        return Element();
    };
    for (const Element extra : owner.children("extra"))
        if (const Element found = within(extra))
            return found;
    return within(owner);
}

bool isOn(Element flag) {
    const std::string text = toLower(textOf(flag.child("bool") ? flag.child("bool") : flag));
    return text == "true" || std::strtod(text.c_str(), nullptr) > 0;
}

void walk(Element top, const std::function<bool(Element)>& visit) {
    for (Element element = top; element;) {
        if (element.type() == pugi::node_element && visit(element) && element.first_child()) {
            element = element.first_child();
            continue;
        }
        while (element != top && !element.next_sibling())
            element = element.parent();
        element = element == top ? Element() : element.next_sibling();
    }
}

Mat4 Space::converted(const Mat4& matrix) const {
    Mat4 result(axes * Mat3(matrix) * glm::transpose(axes));
    result[3] = Vec4(axes * Vec3(matrix[3]) * units, 1);
    return result;
}

Mat4 matrixOf(const double* rows) {
    Mat4 matrix(1);
    for (int index = 0; index < 12; ++index)
        matrix[index % 4][index / 4] = rows[index];
    return matrix;
}

Document::Document(Bytes bytes, const ReadOptions& options, Notes& notes) : bytes_(std::move(bytes)) {
    if (const pugi::xml_parse_result parsed = xml_.load_buffer(bytes_.data(), bytes_.size()); !parsed)
        throw Error(At("line {}", lineAt(parsed.offset)), "broken XML: {}", parsed.description());
    if (!is(root(), "COLLADA"))
        throw Error("not a COLLADA file: its root is <{}>", root().name());
    walk(root(), [&](Element element) {
        if (const std::string_view id = attributeOf(element, "id"); !id.empty()) {
            byId_[id].push_back(element);
            if (is(element, "source"))
                sources_.try_emplace({element.parent(), id}, element);
        }
        return true;
    });

    const Element asset = root().child("asset");
    for (const Element contributor : asset.children("contributor"))
        tool_ += contributor.child_value("authoring_tool");
    noteOverruled(
        options,
        {.units = !asset.child("unit").attribute("meter").empty(), .up = !textOf(asset.child("up_axis")).empty()},
        notes);
    space_ = spaceOf(root(), {yUpFrom(options.up.value_or('y')), options.units.value_or(1)});
}

size_t Document::lineAt(ptrdiff_t offset) const {
    return 1 + std::ranges::count(asText(bytes_).substr(0, std::max<ptrdiff_t>(offset, 0)), '\n');
}

double Document::blenderVersion() const {
    constexpr std::string_view lead = "Blender ";
    return tool_.starts_with(lead) ? std::strtod(&tool_[lead.size()], nullptr) : 0;
}

std::vector<Element> Document::all(const char* library, const char* kind) const {
    std::vector<Element> elements;
    for (const Element parent : root().children(library))
        for (const Element element : parent.children(kind))
            elements.push_back(element);
    return elements;
}

std::span<const Element> Document::withId(std::string_view url) const {
    url = idIn(url);
    auto found = byId_.find(url);
    if (found == byId_.end())
        found = byId_.find(gltf::percentDecoded(url));
    return found == byId_.end() ? std::span<const Element>() : found->second;
}

Element Document::find(std::string_view url, std::string_view kind) const {
    Element found;
    for (const Element element : withId(url))
        if (is(element, kind) && (found = element).first_child())
            break;
    return found;
}

Element Document::follow(Element user, const char* attribute, std::string_view kind) const {
    const std::string_view url = attributeOf(user, attribute);
    if (const Element found = find(url, kind))
        return found;
    throw error(user, "<{}> refers to '{:.200}', which is no <{}> in this file", user.name(), url, kind);
}

bool Document::dangles(Element instance) const {
    constexpr std::string_view prefix = "instance_";
    const std::string_view kind = instance.name();
    const std::string_view url = attributeOf(instance, "url");
    return kind.starts_with(prefix) && (url.empty() || url.starts_with('#')) &&
           !find(url, kind.substr(prefix.size())) && !find(url, "visual_scene");
}

Space Document::spaceOf(Element element, Space around) const {
    const Element asset = element.child("asset");
    around.units = number(asset.child("unit"), "meter", around.units);
    if (!(around.units > 0))
        throw error(asset, "the unit of {} m is not a positive length", around.units);
    if (const std::string up = toLower(textOf(asset.child("up_axis"))); !up.empty())
        around.axes = yUpFrom(up.front());
    return around;
}

Space Document::spaceOf(Element element) const {
    Element library = element;
    while (library && library.parent() != root())
        library = library.parent();
    // An asset comes first, and a library may be long.
    return spaceOf(element, is(library.first_child(), "asset") ? spaceOf(library, space_) : space_);
}

std::vector<double> Document::numbers(Element element) const {
    return parseList<double, double>(element, [&](std::string_view word) {
        if (const std::optional<double> number = oddNumber(word))
            return *number;
        if (const std::string lower = toLower(word); lower == "true" || lower == "false")
            return lower == "true" ? 1.0 : 0.0;
        throw error(element, "<{}> has '{:.40}' where a number belongs", element.name(), word);
    });
}

std::vector<uint32_t> Document::indices(Element element) const {
    return parseList<uint32_t, uint32_t>(element, [&](std::string_view word) {
        if (word != "-1")
            throw error(element, "<{}> has '{:.40}' where an index belongs", element.name(), word);
        return UINT32_MAX;
    });
}

double Document::number(Element element, double otherwise) const {
    const std::vector<double> list = numbers(element.child("float") ? element.child("float") : element);
    if (!list.empty() && !std::isfinite(list.front()))
        throw error(element, "<{}> is not finite", element.name());
    return list.empty() ? otherwise : list.front();
}

double Document::number(Element element, const char* attribute, double otherwise) const {
    const std::string_view text = trimmed(attributeOf(element, attribute));
    const double number = oddNumber(text).value_or(infinity);
    if (!std::isfinite(number))
        throw error(element, "<{}> has {}=\"{:.40}\" where a number belongs", element.name(), attribute, text);
    return text.empty() ? otherwise : number;
}

Element Document::sourceOf(Element input) const {
    const std::string_view url = attributeOf(input, "source");
    const auto beside = sources_.find({input.parent().parent(), idIn(url)});
    return beside != sources_.end() ? beside->second : follow(input, "source", "source");
}

Element Document::arrayOf(Element source) const {
    const auto isArray = [](Element element) { return std::string_view(element.name()).ends_with("_array"); };
    const std::string_view url = attributeOf(accessorOf(source), "source");
    const Element own = source.find_child(isArray);
    if (own && idIn(url) == attributeOf(own, "id"))
        return own;
    const std::span<const Element> named = withId(url);
    const auto other = std::ranges::find_if(named, isArray);
    return other == named.end() ? own : *other;
}

Source<double> Document::numberSource(Element input) const {
    const Element source = input ? sourceOf(input) : Element();
    return select(numbers(arrayOf(source)), accessorOf(source));
}

Source<std::string_view> Document::nameSource(Element input) const {
    const Element source = input ? sourceOf(input) : Element();
    std::vector<std::string_view> names;
    for (std::string_view text = textOf(arrayOf(source)); !text.empty();)
        names.push_back(takeWord(text));
    return select(std::move(names), accessorOf(source));
}

} // namespace scene::dae
