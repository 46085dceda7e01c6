#include "formats/table/records.h"

#include "formats/io/file.h"
#include "formats/table/csv.h"
#include "libscene/base/json.h"

#include <algorithm>
#include <unordered_map>

namespace scene {
namespace {

bool isNamed(std::string_view heading, const std::vector<std::string_view>& names) {
    std::string key = toLower(heading);
    std::erase_if(key, [](char letter) { return letter == ' ' || letter == '_' || letter == '-' || letter == '#'; });
    if (key.ends_with("(m)") || key.ends_with("[m]"))
        key.resize(key.size() - 3);
    return std::find(names.begin(), names.end(), key) != names.end();
}

std::string joined(const std::vector<std::string>& headings) {
    std::string text;
    for (const std::string& heading : headings)
        text += (text.empty() ? "" : ",") + heading;
    return text;
}

bool isNumber(std::string_view cell) {
    return csv::parseNumber(cell, '.').has_value();
}

bool isComment(std::string_view row) {
    return row.starts_with("# ");
}

const Json& listIn(const Json& document) {
    if (document.isArray())
        return document;
    const Json* list = nullptr;
    size_t count = 0;
    for (const Json& member : document) {
        if (member.isArray()) {
            list = &member;
            ++count;
        }
    }
    if (count != 1)
        throw Error("expected a JSON array, or an object that holds one");
    return *list;
}

bool isVector(const Json& member) {
    const std::string_view key = member.key();
    return member.isArray() && member.size() == 3 &&
           (key == "point" || key == "position" || key == "origin" || key == "direction" || key == "normal");
}

} // namespace

Records::Records(Bytes file, const RecordSchema& schema, Notes& notes) : file_(std::move(file)) {
    const std::string_view text = withoutBom(asText(file_));
    if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF"))
        throw Error("the text is UTF-16; save it as UTF-8");
    const size_t start = text.find_first_not_of(" \t\r\n");
    if (start == std::string_view::npos)
        throw Error("the input is empty");
    if (text.substr(0, 1024).find('\0') != std::string_view::npos)
        throw Error("expected CSV or JSON in UTF-8, but the input is binary");
    if (text[start] == '[' || text[start] == '{')
        readJson(text, schema);
    else
        readCsv(text, schema, notes);
}

void Records::nameBareColumns(size_t count, const RecordSchema& schema) {
    for (const std::vector<std::string>& headings : schema.bareHeadings)
        if (headings.size() == count)
            headings_ = headings;
    if (headings_.size() != count)
        throw Error("rows of {} numbers need headings, such as {}", count, joined(schema.bareHeadings.front()));
}

bool Records::takeHeadings(size_t row, const RecordSchema& schema) {
    Cells cells;
    // NumPy and gnuplot write the headings as a comment.
    csv::splitCells(rows_[row].substr(isComment(rows_[row]) ? 2 : 0), separator_, cells);
    headings_.clear();
    for (const std::string_view cell : cells)
        headings_.push_back(csv::unquote(cell));
    const auto isThere = [&](const auto& names) { return find(names).has_value(); };
    if (std::count_if(schema.columns.begin(), schema.columns.end(), isThere) < 2)
        return false;
    // A title such as "Trees at x y z" is words between spaces, and has no numbers under it.
    if ((separator_ == ' ' || isComment(rows_[row])) && row + 1 < rows_.size()) {
        csv::splitCells(rows_[row + 1], separator_, cells);
        return cells.size() == headings_.size() && (!isComment(rows_[row]) || std::ranges::any_of(cells, isNumber));
    }
    return true;
}

void Records::readCsv(std::string_view text, const RecordSchema& schema, Notes& notes) {
    constexpr size_t mostTitleRows = 100;
    rows_ = csv::splitRows(text);
    Cells cells;
    for (size_t row = 0, titles = 0; row < rows_.size() && titles < mostTitleRows;
         titles += isComment(rows_[row++]) ? 0 : 1) {
        for (const char separator : {';', '\t', '|', ',', ' '}) {
            separator_ = separator;
            const bool isHeading = takeHeadings(row, schema);
            csv::splitCells(rows_[row], separator, cells);
            const size_t count = cells.size();
            if (!isHeading && (count < 2 || !std::all_of(cells.begin(), cells.end(), isNumber)))
                continue;
            if (!isHeading) {
                // Numbers under headings that are not known could mean anything.
                csv::splitCells(row > 0 && !isComment(rows_[row - 1]) ? rows_[row - 1] : "", separator, cells);
                if (cells.size() == count)
                    throw Error(At("{}", describe(row - 1)), "expected headings such as {}",
                                joined(schema.bareHeadings.front()));
                headings_.clear();
                nameBareColumns(count, schema);
            }
            skipOtherLines(row, isHeading, schema, notes);
            refuseTotals();
            findDecimalMark(schema);
            return;
        }
    }
    throw Error("found no row of headings such as {}", joined(schema.bareHeadings.front()));
}

void Records::skipOtherLines(size_t titles, bool hasHeadings, const RecordSchema& schema, Notes& notes) {
    Cells cells;
    // A name may start as a comment does.
    const bool startsWithName =
        std::ranges::none_of(schema.columns, [&](const auto& names) { return isNamed(headings_.front(), names); });
    const auto isData = [&](std::string_view row) {
        if (!isComment(row))
            return true;
        csv::splitCells(row, separator_, cells);
        return startsWithName && cells.size() == headings_.size() && std::ranges::count_if(cells, isNumber) >= 2;
    };
    size_t kept = 0;
    size_t skipped = 0;
    std::string first;
    for (size_t row = 0; row < size(); ++row) {
        if ((hasHeadings && row == titles) || (row == 0 && rows_[row].starts_with("sep=")))
            continue;
        if (row >= titles && isData(rows_[row]))
            rows_[kept++] = rows_[row];
        else if (skipped++ == 0)
            first = fmt::format("{}, '{:.40}'", describe(row), rows_[row]);
    }
    rows_.resize(kept);
    if (skipped > 0)
        notes.add(Code::leftOut, "skipped {}{} as a title or a comment", first,
                  skipped > 1 ? fmt::format(", and {} more, each", skipped - 1) : ",");
}

void Records::refuseTotals() const {
    Cells cells;
    csv::splitCells(rows_.empty() ? "" : rows_.back(), separator_, cells);
    if (isNamed(csv::unquote(cells.front()), {"total", "totals", "grandtotal", "sum"}))
        throw Error(At("{}", describe(size() - 1)), "the last row looks like a row of totals; delete or rename it");
}

void Records::findDecimalMark(const RecordSchema& schema) {
    std::vector<size_t> columns;
    for (const auto& names : schema.columns)
        if (const std::optional<size_t> column = find(names))
            columns.push_back(*column);
    bool hasComma = false;
    bool hasPoint = false;
    Cells cells;
    for (size_t row = 0; row < size(); ++row) {
        read(row, cells);
        for (const size_t column : columns) {
            hasComma |= cells[column].find(',') != std::string_view::npos;
            hasPoint |= cells[column].find('.') != std::string_view::npos;
            decimalMark_ = csv::evidentMark(csv::unquote(cells[column]));
            if (decimalMark_ != 0)
                return;
        }
    }
    // Spreadsheets write semicolons because the comma is the decimal mark.
    if (!hasComma || separator_ == ';')
        decimalMark_ = hasComma || (separator_ == ';' && !hasPoint) ? ',' : '.';
}

void Records::readJson(std::string_view text, const RecordSchema& schema) {
    JsonParser parser;
    std::unordered_map<std::string, size_t> columns;
    const auto store = [&](const std::string& heading, const Json& value) {
        const size_t column = columns.try_emplace(heading, headings_.size()).first->second;
        if (column == headings_.size())
            headings_.push_back(heading);
        constexpr size_t mostColumns = 1024;
        if (column >= mostColumns)
            throw Error(Code::pastLimit, At("{}", describe(size() - 1)), "more than {} different members", mostColumns);
        jsonRows_.back().resize(std::max(jsonRows_.back().size(), column + 1));
        jsonRows_.back()[column] = value.text();
    };
    for (const Json& element : listIn(parser.parse(text))) {
        rows_.push_back(element.text());
        Cells& cells = jsonRows_.emplace_back();
        if (element.isArray() && size() == 1)
            nameBareColumns(element.size(), schema);
        if (columns.empty() && !headings_.empty() ? !element.isArray() || element.size() != headings_.size()
                                                  : !element.isObject())
            throw Error(At("{}", describe(size() - 1)), "expected objects, or arrays of one length");
        for (const Json& member : element) {
            char axis = 'x';
            if (element.isArray())
                cells.push_back(member.text());
            else if (!isVector(member))
                store(std::string(member.key()), member);
            else
                for (const Json& part : member)
                    store(fmt::format("{}_{}", member.key(), axis++), part);
        }
    }
    if (rows_.empty())
        headings_ = schema.bareHeadings.front();
}

std::optional<size_t> Records::find(const std::vector<std::string_view>& names) const {
    std::optional<size_t> found;
    for (size_t column = 0; column < headings_.size(); ++column) {
        if (!isNamed(headings_[column], names))
            continue;
        if (found)
            throw Error("the columns '{}' and '{}' mean the same; rename one", headings_[*found], headings_[column]);
        found = column;
    }
    return found;
}

void Records::read(size_t row, Cells& cells) const {
    if (isJson())
        cells = jsonRows_[row];
    else
        csv::splitCells(rows_[row], separator_, cells);
    for (size_t column = headings_.size(); column < cells.size(); ++column)
        if (!cells[column].empty())
            throw Error(At("{}", describe(row)),
                        "{} cells under {} headings; decimal commas need quotes, or semicolons between the cells",
                        cells.size(), headings_.size());
    cells.resize(headings_.size());
}

std::optional<double> Records::optionalNumber(size_t row, const Cells& cells, size_t column) const {
    const std::string_view cell = cells[column];
    if (cell.empty() || cell == "\"\"" || (isJson() && cell == "null"))
        return std::nullopt;
    if (const std::optional<double> value = csv::parseNumber(cell, decimalMark_))
        return value;
    throw Error(At("{}", describe(row)), "{} is '{}', which {}", headings_[column], csv::unquote(cell).substr(0, 40),
                csv::parseNumber(cell, '.') ? "may have decimals or thousands; write it with a decimal point"
                                            : "is not a number");
}

double Records::number(size_t row, const Cells& cells, size_t column) const {
    if (const std::optional<double> value = optionalNumber(row, cells, column))
        return *value;
    throw Error(At("{}", describe(row)), "{} is empty", headings_[column]);
}

std::string Records::text(std::string_view cell) const {
    if (isJson())
        return cell.starts_with('"') ? std::string(JsonParser().parse(cell).string())
                                     : std::string(cell == "null" ? "" : cell);
    std::string result = csv::unquote(cell);
    if (decimalMark_ == ',' && result.find_first_not_of("-0123456789,") == std::string::npos &&
        std::count(result.begin(), result.end(), ',') == 1)
        std::replace(result.begin(), result.end(), ',', '.');
    return result;
}

std::string Records::describe(size_t row) const {
    if (isJson())
        return fmt::format("element {}", row);
    const std::string_view before(asText(file_).data(), rows_[row].data());
    return fmt::format("line {}", 1 + std::max(std::count(before.begin(), before.end(), '\n'),
                                               std::count(before.begin(), before.end(), '\r')));
}

} // namespace scene
