#include "formats/obj/library.h"

#include "formats/io/lines.h"
#include "formats/obj/statements.h"
#include "libscene/base/text.h"

#include <fmt/ranges.h>

#include <algorithm>

namespace scene::obj {
namespace {

constexpr std::string_view defaultName = "DefaultMaterial";

/// Takes up to three numbers off `rest`. The first two replace those of `values`.
Vec2 takeNumbers(std::string_view& rest, Vec2 values) {
    std::string_view after = rest;
    for (int index = 0; index < 3; ++index, rest = after) {
        const std::string_view word = takeWord(after);
        if (word.empty() || word.find_first_not_of("+-.,0123456789eE") != std::string_view::npos)
            break;
        if (index < 2)
            values[index] = looseNumber(word).value_or(values[index]);
    }
    return values;
}

bool isAmong(std::string_view word, std::initializer_list<std::string_view> words) {
    return std::ranges::find(words, word) != words.end();
}

bool takesOneWord(std::string_view option) {
    return isAmong(option, {"-blendu", "-blendv", "-cc", "-clamp", "-type", "-imfchan", "-colorspace"});
}

/// Takes the options off the start of `rest`.
void takeOptions(std::string_view& rest, phong::Map& map) {
    for (std::string_view after = rest, option; (option = takeWord(after)).starts_with('-') && !after.empty();
         rest = after) {
        if (takesOneWord(option)) {
            const std::string word = toLower(takeWord(after));
            if (option == "-clamp" && word == "on")
                map.wrapS = map.wrapT = Wrap::clamp;
            if (const size_t channel = std::string_view("rgbm").find(word); option == "-imfchan" && channel < 4)
                map.channel = static_cast<int>(channel);
        } else if (option == "-bm") {
            map.strength = takeNumbers(after, Vec2(1)).x;
        } else if (option == "-mm") {
            const Vec2 range = takeNumbers(after, {0, 1});
            map.base = range.x;
            map.gain = range.y;
        } else if (option == "-o" || option == "-s") {
            Vec2& values = option == "-o" ? map.offset : map.scale;
            values = takeNumbers(after, values);
        } else {
            takeNumbers(after, Vec2(0));
        }
    }
}

/// A name may hold spaces, so it goes on up to a word that `endsAt`, given that word and the one before it.
template <class EndsAt>
std::string takeFileName(std::string_view& rest, const EndsAt& endsAt) {
    const std::string_view start = rest;
    std::string_view last = takeWord(rest);
    for (std::string_view after = rest, word; !(word = takeWord(after)).empty() && !endsAt(last, word); rest = after)
        last = word;
    return std::string(unquoted(trimmed(start.substr(0, start.size() - rest.size()))));
}

/// Options belong before the file, but some exporters write them after it.
phong::Map readMap(std::string_view rest) {
    phong::Map map;
    takeOptions(rest, map);
    map.reference = takeFileName(rest, [](std::string_view last, std::string_view next) {
        return last.find('.') != std::string_view::npos &&
               (takesOneWord(next) || isAmong(next, {"#", "-o", "-s", "-t", "-bm", "-mm", "-boost", "-texres"}));
    });
    takeOptions(rest, map);
    return map;
}

/// One number is a grey.
Vec3 readColor(double red, std::string_view rest) {
    if (const std::optional<double> green = looseNumber(takeWord(rest)))
        return {red, *green, looseNumber(takeWord(rest)).value_or(0)};
    return Vec3(red);
}

/// Blender 2.80 to 3.0 ended Ns at 900, and name their version only in the OBJ file.
double smoothestIn(std::string_view heading) {
    const auto isFrom = [&](std::string_view start) { return heading.starts_with(start); };
    return isFrom("# Blender v2.8") || isFrom("# Blender v2.9") || isFrom("# Blender v3.0.") ? 900 : 1000;
}

} // namespace

Library::Library(Scene& scene, Locator locator, std::string stem, std::string_view heading, Notes& notes)
    : scene_(scene), locator_(std::move(locator)), stem_(std::move(stem)), smoothest_(smoothestIn(heading)),
      notes_(notes), images_(scene, locator_, notes) {}

/// A line may name several files, each of which ends with its extension.
void Library::read(std::string_view names) {
    const auto endsName = [](std::string_view last, std::string_view next) {
        const std::string lower = toLower(last);
        return lower.ends_with(".mtl") || lower.ends_with(".mtl\"") ||
               (next == "#" && last.find('.') != std::string_view::npos);
    };
    for (bool more = !names.empty(); more; more = !names.empty() && !trimmed(names).starts_with('#'))
        if (const std::optional<Error> failure = readOnce(takeFileName(names, endsName))) {
            notes_.add(Code::missingLibrary, "{}", failure->what());
            // A pair of files is often renamed without a look inside.
            if (readOnce(stem_ + ".mtl"))
                opened_.erase(stem_ + ".mtl");
        }
}

std::optional<Error> Library::readOnce(const std::string& name) {
    try {
        if (opened_.insert(name).second)
            readMaterials(name, asText(readFile(locator_.find(name))));
        return {};
    } catch (const Error& error) {
        return error;
    }
}

void Library::readMaterials(std::string_view file, std::string_view text) {
    Lines lines(text);
    const std::string heading = toLower(Lines(text).next());
    const bool isBlenders = heading.starts_with('#') && heading.find("blender") != std::string::npos;
    Statements unnamed;
    Statements* into = &unnamed;
    std::string joined;
    // Without a space before it, a backslash is the end of a Windows folder.
    for (std::string_view rest; !(rest = nextStatement(lines, " \\", joined)).empty();) {
        const std::string keyword = toLower(withoutBom(takeWord(rest)));
        if (keyword == "newmtl") {
            last_ = trimmed(rest).empty() ? defaultName : trimmed(rest);
            into = &entries_[last_].statements;
            into->isBlenders = isBlenders;
            into->smoothest = smoothest_;
        } else if (keyword.starts_with("map_") || isAmong(keyword, {"bump", "norm", "disp", "decal", "refl"})) {
            if (const phong::Map map = readMap(rest)) {
                into->maps[keyword] = map;
                into->references.push_back(map.reference);
            }
        } else if (isAmong(keyword, {"ka", "kd", "ks", "ke", "tf", "d", "tr", "ns", "ni", "illum", "pr", "pm", "ps",
                                     "pc", "pcr", "aniso", "anisor"})) {
            const std::string_view word = takeWord(rest);
            if (const std::optional<double> first = looseNumber(word == "-halo" ? takeWord(rest) : word))
                into->values[keyword] = readColor(*first, rest);
            else
                notes_.add(Code::leftOut, "'{}', line {}: left out a statement that does not start with a number", file,
                           lines.line());
        }
    }
}

MaterialId Library::material(const std::string& name, bool hasVertexColors) {
    const auto [found, isNew] = entries_.try_emplace(name.empty() ? std::string(defaultName) : name);
    Entry& entry = found->second;
    if (entry.id)
        return entry.id;
    if (isNew && !name.empty())
        undefined_.push_back(name);
    // A grey would darken the colours of the vertices.
    if (hasVertexColors && found->first == defaultName)
        entry.statements.values["kd"] = Vec3(1);
    return entry.id = scene_.materials.add(materialOf(found->first, entry.statements, images_, notes_));
}

void Library::noteUndefined() {
    constexpr size_t mostNamed = 5;
    const std::span named(undefined_.data(), std::min(undefined_.size(), mostNamed));
    if (!named.empty())
        notes_.add(Code::assumed, "materials that no MTL file defines are plain grey: '{}'{}", fmt::join(named, "', '"),
                   andMore(undefined_.size() - named.size()));
}

} // namespace scene::obj
