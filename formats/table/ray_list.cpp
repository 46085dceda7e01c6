#include "formats/table/ray_list.h"

#include "formats/table/records.h"
#include "libscene/base/error.h"
#include "libscene/base/parallel.h"

#include <algorithm>

namespace scene {

std::vector<Ray> readRays(const Path& path, Notes& notes) try {
    const RecordSchema schema{{{"ox", "originx", "x"},
                               {"oy", "originy", "y"},
                               {"oz", "originz", "z"},
                               {"dx", "directionx", "dirx"},
                               {"dy", "directiony", "diry"},
                               {"dz", "directionz", "dirz"}},
                              {{"ox", "oy", "oz", "dx", "dy", "dz"}}};
    const Records records(readFile(path), schema, notes);
    std::vector<size_t> columns;
    for (const auto& names : schema.columns) {
        const std::optional<size_t> column = records.find(names);
        if (!column)
            throw Error("there is no column {}; rays need ox,oy,oz,dx,dy,dz", names.front());
        columns.push_back(*column);
    }
    std::string unused;
    for (size_t column = 0; column < records.headings().size(); ++column)
        if (std::ranges::count(columns, column) == 0)
            unused += fmt::format("{}'{}'", unused.empty() ? "" : ", ", records.headings()[column]);
    if (!unused.empty())
        notes.add(Code::leftOut, "the hits leave out {}; their `ray` counts the rows from 0", unused);
    std::vector<Ray> rays(records.size());
    parallelRanges(rays.size(), 4096, [&](size_t begin, size_t end) {
        Records::Cells cells;
        for (size_t row = begin; row < end; ++row) {
            records.read(row, cells);
            const auto number = [&](size_t which) { return records.number(row, cells, columns[which]); };
            const Vec3 origin{number(0), number(1), number(2)};
            const Vec3 direction{number(3), number(4), number(5)};
            if (!std::isnormal(glm::length(direction)))
                throw Error(At("{}", records.describe(row)), "the direction has no length");
            rays[row] = {origin, glm::normalize(direction)};
        }
    });
    return rays;
} catch (const Error& error) {
    throw error.within(path.string());
}

} // namespace scene
