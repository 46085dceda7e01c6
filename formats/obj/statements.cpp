#include "formats/obj/statements.h"

#include "formats/io/file.h"
#include "libscene/base/concatenated.h"
#include "libscene/base/error.h"
#include "libscene/base/parallel.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <span>

namespace scene::obj {
namespace {

constexpr size_t pieceSize = size_t{1} << 19U;
/// No list is as long as this.
constexpr int32_t farthest = 1 << 29;
const Vec3f noColor(-1);
/// ZBrush keeps the colours of vertices in comments.
constexpr std::string_view polypaintKeyword = "#MRGB";

bool endsWord(std::string_view text) {
    return text.empty() || isSpace(text.front()) || text.front() == '#';
}

/// The next word, but none of a comment.
std::string_view takeValue(std::string_view& text) {
    text = text.substr(0, text.find('#'));
    return takeWord(text);
}

/// Takes a well-formed finite number, without a first pass to find its end. False for anything else.
template <class Real>
bool takePlain(std::string_view& text, Real& value) {
    skipSpace(text);
    const auto parsed = std::from_chars(text.begin(), text.end(), value);
    const std::string_view rest(parsed.ptr, text.end());
    if (parsed.ec != std::errc() || !endsWord(rest) || !std::isfinite(value))
        return false;
    text = rest;
    return true;
}

/// Moves `next` past it. Zero if there are no digits.
inline int32_t takeInteger(const char*& next, const char* end) {
    const bool negative = next != end && *next == '-';
    if (negative || (next != end && *next == '+'))
        ++next;
    uint64_t value = 0;
    for (unsigned digit = 0; next != end && (digit = *next - '0') < 10 && value < farthest; ++next)
        value = value * 10 + digit;
    const auto size = static_cast<int32_t>(std::min<uint64_t>(value, farthest));
    return negative ? -size : size;
}

/// A negative index counts back from the end of the list so far, of which a piece knows only its own part. It stays
/// negative until `settle` adds the length of the parts before.
int32_t pending(int32_t index, size_t ownCount) {
    return index < 0 ? index + 1 + static_cast<int32_t>(ownCount) - 2 * farthest : index;
}

void settle(int32_t& index, size_t countBefore) {
    if (index < 0) {
        const int64_t settled = index + int64_t{2} * farthest + static_cast<int64_t>(countBefore);
        index = settled > 0 && settled < farthest ? static_cast<int32_t>(settled) : farthest;
    }
}

uint32_t groupNamed(std::string_view word) {
    int64_t number = toLower(word) == "on" ? 1 : 0;
    std::from_chars(word.begin(), word.end(), number);
    return static_cast<uint32_t>(number);
}

/// The statements of some whole lines.
class Piece {
public:
    /// How far the corners go past one end of the positions, and where.
    struct Reach {
        int64_t distance = 0;
        int32_t index = 0;
        size_t line = 0;
    };

    explicit Piece(std::string_view text) : lines(text) {}

    void read() {
        for (std::string_view rest; !(rest = nextStatement(lines, "\\", joined_)).empty(); isBlank = false) {
            const std::string_view keyword = takeWord(rest);
            take(keyword, rest);
        }
    }

    Lines lines;
    Contents contents;
    std::vector<Vec3f> polypaint;
    size_t faces = 0;
    bool isBlank = true;
    bool countsBack = false;
    /// From the file's first position, and back from the piece's.
    Reach forward, backward;

private:
    void take(std::string_view keyword, std::string_view rest) {
        using enum Statement::Kind;
        const auto add = [&](Statement::Kind kind) {
            contents.statements.push_back({kind, std::string(trimmed(rest))});
        };
        if (keyword == "v")
            addVertex(rest);
        else if (keyword == "f" || keyword == "l" || keyword == "p" || keyword == "fo")
            addElement(keyword.front(), rest);
        else if (keyword == "vn")
            contents.lists.normals.push_back({takeLoose(rest), takeLoose(rest), takeLoose(rest)});
        else if (keyword == "vt")
            contents.lists.texCoords.push_back({takeLoose(rest), takeLoose(rest)});
        else if (keyword == "s")
            contents.smoothing.push_back({faces, groupNamed(takeValue(rest))});
        else if (keyword == "o")
            add(object);
        else if (keyword == "g")
            add(group);
        else if (keyword == "usemtl")
            add(material);
        else if (keyword == "mtllib")
            add(libraries);
        else if (keyword == polypaintKeyword)
            addPolypaint(trimmed(rest));
        else if (keyword == "curv" || keyword == "surf")
            add(freeForm);
        else if (const std::string plain = toLower(withoutBom(keyword)); plain != keyword)
            take(plain, rest); // Files that were joined have byte order marks inside.
    }

    double takeStrict(std::string_view& rest) const {
        double value = 0;
        return takePlain(rest, value) ? value : lines.number(takeValue(rest));
    }

    /// One that is missing is zero.
    float takeLoose(std::string_view& rest) const {
        if (float value = 0; takePlain(rest, value))
            return value;
        const std::string_view word = takeValue(rest);
        const std::optional<double> value = word.empty() ? 0.0 : looseNumber(word);
        const double number = value ? *value : lines.number(word);
        return std::abs(number) <= std::numeric_limits<float>::max() ? static_cast<float>(number) : 0;
    }

    /// After a position, three numbers are a colour. One is a weight, which only curves use.
    void addVertex(std::string_view rest) {
        Lists& lists = contents.lists;
        lists.positions.push_back({takeStrict(rest), takeStrict(rest), takeStrict(rest)});
        if (rest.empty())
            return;
        const std::array words{takeValue(rest), takeValue(rest), takeValue(rest)};
        if (words.back().empty())
            return;
        lists.colors.resize(lists.positions.size() - 1, noColor);
        lists.colors.emplace_back(lines.number(words[0]), lines.number(words[1]), lines.number(words[2]));
    }

    /// Eight hexadecimal digits for each vertex: a mask, red, green and blue.
    void addPolypaint(std::string_view digits) {
        for (uint32_t bits = 0; digits.size() >= 8; digits.remove_prefix(8))
            if (std::from_chars(digits.data(), digits.data() + 8, bits, 16).ptr == digits.data() + 8)
                polypaint.push_back(Vec3f(bits >> 16U & 0xFFU, bits >> 8U & 0xFFU, bits & 0xFFU) / 255.0F);
    }

    Corner takeCorner(std::string_view& rest) {
        const Lists& lists = contents.lists;
        std::string_view start = rest;
        const char* next = start.data();
        const char* end = next + start.size();
        const auto afterSlash = [&] { return next != end && *next == '/' ? takeInteger(++next, end) : 0; };
        const Corner corner{takeInteger(next, end), afterSlash(), afterSlash()};
        rest = {next, end};
        if (corner.position == 0 || std::abs(corner.position) == farthest || !(endsWord(rest) || rest.front() == '/'))
            throw Error(At("line {}", lines.line()), "'{:.40}' is not the number of a vertex", takeWord(start));
        while (!endsWord(rest))
            rest.remove_prefix(1);

        if (corner.position > forward.distance)
            forward = {corner.position, corner.position, lines.line()};
        if (std::min({corner.position, corner.texCoord, corner.normal}) >= 0)
            return corner;
        countsBack = true;
        if (const int64_t distance = -corner.position - std::ssize(lists.positions); distance > backward.distance)
            backward = {distance, corner.position, lines.line()};
        return {pending(corner.position, lists.positions.size()), pending(corner.texCoord, lists.texCoords.size()),
                pending(corner.normal, lists.normals.size())};
    }

    void addElement(char keyword, std::string_view rest) {
        if (endsWord(rest = trimmed(rest)))
            return;
        std::vector<Statement>& statements = contents.statements;
        if (statements.empty() || statements.back().kind != Statement::Kind::elements)
            statements.emplace_back();
        auto& [corners, sizes] = statements.back().elements;
        uint32_t count = 0;
        for (; !endsWord(rest); skipSpace(rest), ++count) {
            if (keyword == 'l' && count >= 2)
                corners.push_back(Corner(corners.back()));
            corners.push_back(takeCorner(rest));
        }
        faces += keyword == 'f' && count >= 3 ? 1 : 0;
        if (keyword == 'f' || count == 1)
            sizes.push_back(count);
        else
            sizes.insert(sizes.end(), keyword == 'l' ? count - 1 : count, keyword == 'l' ? 2 : 1);
    }

    std::string joined_;
};

/// Cuts after a line that does not go on.
std::vector<Piece> piecesOf(std::string_view text) {
    std::vector<Piece> pieces;
    while (!text.empty()) {
        size_t end = text.find('\n', pieceSize);
        for (size_t start = 0; end != std::string_view::npos; end = text.find('\n', end + 1)) {
            const std::string_view before = trimmed(text.substr(start, end - start));
            if (!before.empty() && !before.ends_with('\\'))
                break;
            start = end;
        }
        const std::string_view own = text.substr(0, std::min(end, text.size() - 1) + 1);
        pieces.emplace_back(own);
        text.remove_prefix(own.size());
    }
    return pieces;
}

std::vector<Piece> readPieces(std::string_view file, Release release) {
    try {
        std::vector<Piece> pieces = piecesOf(file);
        parallelFor(pieces.size(), 1, [&](size_t piece) {
            const std::string_view text = pieces[piece].lines.rest();
            pieces[piece].read();
            release(text);
        });
        return pieces;
    } catch (const Error&) {
        // A piece counts only its own lines, so the error comes from reading the file as one.
        std::vector<Piece> whole{Piece(file)};
        whole.front().read();
        return whole;
    }
}

void checkPositions(std::span<const Piece> pieces) {
    int64_t count = 0;
    for (const Piece& piece : pieces)
        count += std::ssize(piece.contents.lists.positions);
    if (count == 0 && !std::ranges::all_of(pieces, &Piece::isBlank))
        throw Error("not an OBJ file: it has no vertices");
    int64_t countBefore = 0;
    size_t linesBefore = 0;
    for (const Piece& piece : pieces) {
        if (piece.backward.distance > countBefore)
            throw Error(At("line {}", linesBefore + piece.backward.line), "'{}' is not the number of a vertex",
                        piece.backward.index);
        if (piece.forward.distance > count)
            throw Error(At("line {}", linesBefore + piece.forward.line), "it uses vertex {}, but there are only {}",
                        piece.forward.index, count);
        countBefore += std::ssize(piece.contents.lists.positions);
        linesBefore += piece.lines.line();
    }
}

/// Moves each piece's part of a list into one, and settles the indices into it.
template <class Value>
std::vector<Value> joinList(std::span<Piece> pieces, std::vector<Value> Lists::* list, int32_t Corner::* index) {
    std::vector<std::vector<Value>> parts;
    size_t countBefore = 0;
    for (Piece& piece : pieces) {
        if (piece.countsBack)
            for (Statement& statement : piece.contents.statements)
                for (Corner& corner : statement.elements.corners)
                    settle(corner.*index, countBefore);
        countBefore += parts.emplace_back(std::move(piece.contents.lists.*list)).size();
    }
    return concatenated(std::move(parts));
}

/// Some scanners count colours to 255. A vertex without one is white.
std::vector<Vec3f> joinColors(std::span<const Piece> pieces) {
    std::vector<Vec3f> colors;
    if (std::ranges::all_of(pieces, [](const Piece& piece) { return piece.contents.lists.colors.empty(); }))
        return colors;
    for (const Piece& piece : pieces) {
        const Lists& lists = piece.contents.lists;
        colors.insert(colors.end(), lists.colors.begin(), lists.colors.end());
        colors.insert(colors.end(), lists.positions.size() - lists.colors.size(), noColor);
    }
    const bool bytes = std::ranges::any_of(colors, [](const Vec3f& c) { return std::max({c.r, c.g, c.b}) >= 2; });
    for (Vec3f& color : colors)
        color = color == noColor ? Vec3f(1) : glm::clamp(color / (bytes ? 255.0F : 1.0F), 0.0F, 1.0F);
    return colors;
}

} // namespace

std::string_view nextStatement(Lines& lines, std::string_view goesOn, std::string& joined) {
    std::string_view line = lines.next();
    while (line.starts_with('#') && !line.starts_with(polypaintKeyword))
        line = lines.next();
    if (!line.ends_with('\\'))
        return line;
    joined = line;
    while (joined.ends_with(goesOn)) {
        joined.back() = ' ';
        joined += lines.next();
    }
    return joined;
}

std::optional<double> looseNumber(std::string_view word) {
    std::string digits(word.substr(word.starts_with('+') ? 1 : 0));
    std::ranges::replace(digits, ',', '.');
    double value = 0;
    if (std::from_chars(digits.data(), digits.data() + digits.size(), value).ec == std::errc::invalid_argument)
        return {};
    return std::isfinite(value) ? value : 0;
}

Contents readStatements(std::string_view file, Release release) {
    std::vector<Piece> pieces = readPieces(file, release);
    checkPositions(pieces);
    Contents all{.heading = std::string(Lines(file).next().substr(0, 80))};
    all.lists.colors = joinColors(pieces);
    all.lists.positions = joinList(pieces, &Lists::positions, &Corner::position);
    all.lists.texCoords = joinList(pieces, &Lists::texCoords, &Corner::texCoord);
    all.lists.normals = joinList(pieces, &Lists::normals, &Corner::normal);
    size_t facesBefore = 0;
    std::vector<Vec3f> polypaint;
    for (Piece& piece : pieces) {
        polypaint.insert(polypaint.end(), piece.polypaint.begin(), piece.polypaint.end());
        std::ranges::move(piece.contents.statements, std::back_inserter(all.statements));
        for (const GroupChange& change : piece.contents.smoothing)
            all.smoothing.push_back({facesBefore + change.face, change.group});
        facesBefore += piece.faces;
    }
    all.lists.isPolypaint = all.lists.colors.empty() && polypaint.size() == all.lists.positions.size();
    if (all.lists.isPolypaint)
        all.lists.colors = std::move(polypaint);
    return all;
}

} // namespace scene::obj
