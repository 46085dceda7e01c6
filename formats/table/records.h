#pragma once

#include "libscene/base/bytes.h"
#include "libscene/base/error.h"

#include <optional>
#include <string>
#include <vector>

// Lists of points, rays and the like, as CSV or JSON.
namespace scene {

/// The columns that a reader looks for.
struct RecordSchema {
    /// Each column's names, the usual one first. They are in lower case, and match a heading whatever its case, its
    /// spaces and underscores, and a unit "(m)" after it.
    std::vector<std::vector<std::string_view>> columns;
    /// The headings for rows that come without any, by how many cells they have.
    std::vector<std::vector<std::string>> bareHeadings;
};

/// A table of named columns, from either of:
///
/// - CSV as spreadsheets save it: with commas, semicolons, tabs, bars or spaces, decimal commas, a byte order mark,
///   titles above the headings and empty rows.
/// - A JSON array, alone or as an object's only one, of arrays or of objects. A member `point`, `position`, `origin`,
///   `direction` or `normal` that holds three numbers becomes the columns `point_x` and so on.
///
/// All throw Error, naming the line or the element. Safe to use from several threads.
class Records {
public:
    /// The cells of one row as they were written, one for each heading.
    using Cells = std::vector<std::string_view>;

    /// `notes` name the lines that are skipped, unless they are empty.
    Records(Bytes file, const RecordSchema& schema, Notes& notes);

    bool isJson() const { return separator_ == 0; }
    const std::vector<std::string>& headings() const { return headings_; }
    /// The place of the column with one of these names.
    std::optional<size_t> find(const std::vector<std::string_view>& names) const;

    size_t size() const { return rows_.size(); }
    void read(size_t row, Cells& cells) const;

    /// Nothing for an empty cell. Throws if it is not a finite number, or could be either of two.
    std::optional<double> optionalNumber(size_t row, const Cells& cells, size_t column) const;
    double number(size_t row, const Cells& cells, size_t column) const;
    /// Without its quotes, and with a point for a decimal comma.
    std::string text(std::string_view cell) const;
    /// "line 12" or "element 3". Takes time in proportion to the file's size.
    std::string describe(size_t row) const;

private:
    void readCsv(std::string_view text, const RecordSchema& schema, Notes& notes);
    void skipOtherLines(size_t titles, bool hasHeadings, const RecordSchema& schema, Notes& notes);
    bool takeHeadings(size_t row, const RecordSchema& schema);
    void refuseTotals() const;
    void findDecimalMark(const RecordSchema& schema);
    void readJson(std::string_view text, const RecordSchema& schema);
    void nameBareColumns(size_t count, const RecordSchema& schema);

    Bytes file_;
    std::vector<std::string> headings_;
    std::vector<std::string_view> rows_;
    /// Zero for JSON.
    char separator_ = 0;
    /// Zero if the file does not show it.
    char decimalMark_ = '.';
    std::vector<Cells> jsonRows_;
};

} // namespace scene
