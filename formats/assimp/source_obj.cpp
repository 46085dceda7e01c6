#include "formats/assimp/source.h"
#include "formats/common/lines.h"

#include <algorithm>
#include <array>
#include <charconv>

namespace scene::assimp {
namespace {

const Vec3f noColor(-1);

/// The next statement, without comment lines. `joined` holds it if it goes on after a backslash.
std::string_view nextStatement(Lines& lines, std::string& joined) {
    std::string_view line = lines.next();
    while (line.starts_with('#'))
        line = lines.next();
    if (!line.ends_with('\\'))
        return line;
    joined = line;
    while (joined.ends_with('\\')) {
        joined.back() = ' ';
        joined += lines.next();
    }
    return joined;
}

std::string_view withoutComment(std::string_view text) {
    return text.substr(0, text.find('#'));
}

/// Writes an OBJ file again in the few forms that Assimp reads rightly.
class Rewriter {
public:
    explicit Rewriter(std::string_view file) : lines_(file) { text_.reserve(file.size()); }

    Source run() && {
        std::string joined;
        bool hasStatements = false;
        for (std::string_view rest; !(rest = nextStatement(lines_, joined)).empty(); hasStatements = true) {
            const std::string_view keyword = takeWord(rest);
            take(keyword, rest);
        }
        if (hasStatements && source_.positions.empty())
            throw Error("not an OBJ file: it has no vertices");
        if (highestIndex_ > source_.positions.size())
            throw Error("line {}: it uses vertex {}, but there are only {}", lineOfHighest_, highestIndex_,
                        source_.positions.size());
        finishObject();
        finishColors();
        source_.bytes = Bytes::owning(std::move(text_));
        return std::move(source_);
    }

private:
    void take(std::string_view keyword, std::string_view rest) {
        if (keyword == "v") {
            addVertex(withoutComment(rest));
        } else if (keyword == "vt") {
            addTexCoord(withoutComment(rest));
        } else if (keyword == "f" || keyword == "l" || keyword == "p") {
            addElement(keyword, withoutComment(rest));
        } else if (keyword == "o") {
            finishObject();
            object_ = group_ = trimmed(rest);
        } else if (keyword == "g") {
            group_ = trimmed(rest).empty() ? object_ : trimmed(rest);
        } else if (keyword == "mtllib") {
            addLibraries(trimmed(rest));
        } else if (keyword == "vn" || keyword == "usemtl") {
            text_.append(keyword).append(rest).append("\n");
        } else if ((keyword == "curv" || keyword == "surf") && source_.notes.empty()) {
            source_.notes.emplace_back("left out free-form curves and surfaces; export them as polygons");
        }
    }

    /// After a position, three numbers are a colour. One is a weight, which only curves use.
    void addVertex(std::string_view rest) {
        appendStandIn(text_ += 'v', source_.positions, lines_.takePosition(rest));
        text_ += '\n';
        const std::array words{takeWord(rest), takeWord(rest), takeWord(rest)};
        if (words.back().empty())
            return;
        source_.colors.resize(source_.positions.size() - 1, noColor);
        source_.colors.emplace_back(lines_.number(words[0]), lines_.number(words[1]), lines_.number(words[2]));
    }

    /// Some scanners count colours to 255.
    void finishColors() {
        std::vector<Vec3f>& colors = source_.colors;
        colors.resize(colors.empty() ? 0 : source_.positions.size(), noColor);
        const bool bytes = std::ranges::any_of(colors, [](const Vec3f& c) { return std::max({c.r, c.g, c.b}) >= 2; });
        for (Vec3f& color : colors)
            color = color == noColor ? Vec3f(1) : color / (bytes ? 255.0F : 1.0F);
    }

    void addTexCoord(std::string_view rest) {
        const std::array words{takeWord(rest), takeWord(rest)};
        text_.append("vt ").append(words[0]).append(" ").append(words[1].empty() ? "0" : words[1]).append("\n");
    }

    void addElement(std::string_view keyword, std::string_view corners) {
        if (groups_.empty() || source_.names[groups_.back()] != group_)
            text_ += fmt::format("g {}\n", groups_.emplace_back(addName(group_)));
        text_.append(keyword).append(corners).append("\n");
        for (std::string_view corner; !(corner = takeWord(corners)).empty();) {
            int64_t index = 0;
            std::from_chars(corner.begin() + (corner.starts_with('+') ? 1 : 0), corner.end(), index);
            // A negative index counts back from the last vertex so far.
            if (index == 0 || index < -std::ssize(source_.positions))
                throw Error("line {}: '{:.40}' is not the number of a vertex", lines_.line(), corner);
            if (std::cmp_greater(index, highestIndex_)) {
                highestIndex_ = index;
                lineOfHighest_ = lines_.line();
            }
        }
    }

    /// Returns the id that stands for the name.
    std::string addName(const std::string& name) {
        return source_.names.emplace(fmt::format("$name{}", source_.names.size()), name).first->first;
    }

    /// An object whose groups have names of their own becomes their parent.
    void finishObject() {
        const auto hasOwnName = [&](const std::string& group) { return source_.names[group] != object_; };
        if (!object_.empty() && std::ranges::any_of(groups_, hasOwnName)) {
            const std::string object = addName(object_);
            for (const std::string& group : groups_)
                source_.objects[group] = object;
        }
        groups_.clear();
    }

    /// A line may name several files, and a name may hold spaces, so each name ends with its extension.
    void addLibraries(std::string_view names) {
        while (!names.empty()) {
            const std::string lower = toLower(names);
            const size_t end = std::min({lower.find(".mtl "), lower.find(".mtl\""), lower.size()});
            const std::string_view name = names.substr(0, names.find(' ', end));
            text_ += fmt::format("mtllib {}\n", unquoted(name));
            names = trimmed(names.substr(name.size()));
        }
    }

    Lines lines_;
    Source source_{.srgbVertexColors = true};
    /// Assimp refuses a file that is shorter than this line.
    std::string text_ = "# Wavefront OBJ file\n";
    std::string object_;
    std::string group_;
    /// The ids of the current object's runs of elements.
    std::vector<std::string> groups_;
    size_t highestIndex_ = 0;
    size_t lineOfHighest_ = 0;
};

} // namespace

Source inspectObj(const Bytes& bytes) {
    return Rewriter(asText(bytes)).run();
}

} // namespace scene::assimp
