#include "libscene/mesh/normals.h"
#include "libscene/mesh/triangulate.h"
#include "tests/support/random.h"

#include <doctest/doctest.h>
#include <glm/gtc/quaternion.hpp>

#include <algorithm>
#include <cmath>
#include <map>
#include <numbers>

namespace scene::test {
namespace {

using Loop = std::vector<Vec3>;

struct Cover {
    size_t count = 0;
    /// Counting those that face the wrong way too.
    double area = 0;
    double smallest = infinity;
};

/// Loops in the plane z = 0 are cut where `placed` puts them, and measured where they were.
Cover coverOf(const std::vector<Loop>& loops, const Mat4& placed = Mat4(1)) {
    Loop flat;
    std::vector<uint32_t> holeStarts;
    for (const Loop& loop : loops) {
        if (!flat.empty())
            holeStarts.push_back(static_cast<uint32_t>(flat.size()));
        flat.insert(flat.end(), loop.begin(), loop.end());
    }
    Loop corners;
    for (const Vec3& corner : flat)
        corners.push_back(transformPoint(placed, corner));
    std::vector<uint32_t> triangles;
    triangulate(corners, holeStarts, triangles);
    Cover cover{triangles.size() / 3};
    for (size_t first = 0; first < triangles.size(); first += 3) {
        const auto at = [&](size_t step) { return flat.at(triangles[first + step]); };
        const double area = glm::cross(at(1) - at(0), at(2) - at(0)).z / 2;
        cover.area += std::abs(area);
        cover.smallest = std::min(cover.smallest, area);
    }
    return cover;
}

Loop rectangle(double x, double y, double width, double height) {
    return {{x, y, 0}, {x + width, y, 0}, {x + width, y + height, 0}, {x, y + height, 0}};
}

double areaOf(const Loop& loop) {
    return areaVector(loop).z / 2;
}

Mat4 randomPlace() {
    const Vec3 origin = oneIn(2) ? Vec3(0) : Vec3(500'000, 300, -5'400'000);
    return translationMatrix(origin) * (oneIn(2) ? Mat4(1) : glm::mat4_cast(randomRotation()));
}

/// Starts anywhere, and repeats some corners.
Loop varied(Loop loop) {
    std::rotate(loop.begin(), loop.begin() + static_cast<int>(randomBelow(loop.size())), loop.end());
    Loop result;
    for (const Vec3& corner : loop)
        result.insert(result.end(), oneIn(8) ? 2 : 1, corner);
    return result;
}

void requireExactCover(const std::vector<Loop>& loops, double area) {
    size_t count = 0;
    for (const Loop& loop : loops)
        count += loop.size() + 2;
    const Cover cover = coverOf(loops, randomPlace());
    require(cover.count == count - 4, "there are n - 2 triangles, and n + 2 for each hole");
    require(cover.smallest > -1e-9, "no triangle is turned over");
    require(std::abs(cover.area - area) < 1e-6, "the areas add up");
}

} // namespace

TEST_CASE("a star is covered exactly, wherever it lies") {
    checkProperty([] {
        Loop star(4 + randomBelow(40));
        for (double step = 0; Vec3 & corner : star) {
            const double angle = 2 * std::numbers::pi * step++ / static_cast<double>(star.size());
            corner = Vec3(std::cos(angle), std::sin(angle), 0) * randomBetween(1, 10);
        }
        requireExactCover({varied(star)}, areaOf(star));
    });
}

TEST_CASE("holes that touch one another and the outer loop stay open") {
    checkProperty([] {
        const double side = 2 + static_cast<double>(randomBelow(4));
        std::vector<Loop> loops{varied(rectangle(0, 0, 2 * side, 2 * side))};
        double area = 4 * side * side;
        for (double x = 0; x < 2 * side; x += 2)
            for (double y = 0; y < 2 * side; y += 2) {
                if (oneIn(2))
                    continue;
                Loop hole = randomOf<Loop>({rectangle(x + 0.5, y + 0.5, 1, 1),
                                            rectangle(x + 0.5, y, 1, 1),
                                            {{x + 1, y, 0}, {x + 2, y + 1, 0}, {x + 1, y + 2, 0}, {x, y + 1, 0}},
                                            {{x, y, 0}, {x + 1, y + 0.5, 0}, {x + 2, y + 2, 0}, {x + 0.5, y + 1, 0}},
                                            {{x, y + 2, 0}, {x + 1, y + 0.5, 0}, {x + 2, y, 0}}});
                area -= areaOf(hole);
                if (oneIn(2))
                    std::ranges::reverse(hole);
                loops.push_back(varied(hole));
            }
        requireExactCover(loops, area);
    });
}

TEST_CASE("the outline of cells is covered exactly, with its keyholes and points on one line") {
    checkProperty([] {
        // Each new cell replaces one edge of the loop by its other three, so the loop runs along itself in many places.
        Loop loop = rectangle(0, 0, 1, 1);
        std::map<std::pair<double, double>, bool> taken{{{0.5, 0.5}, true}};
        for (size_t tries = randomBelow(80); tries > 0; --tries) {
            const size_t edge = randomBelow(loop.size());
            const Vec3 from = loop[edge];
            const Vec3 to = loop[(edge + 1) % loop.size()];
            const Vec3 out(to.y - from.y, from.x - to.x, 0);
            const Vec3 centre = (from + to + out) / 2.0;
            if (taken.try_emplace({centre.x, centre.y}).second)
                loop.insert(loop.begin() + static_cast<int>(edge) + 1, {from + out, to + out});
        }
        requireExactCover({varied(loop)}, static_cast<double>(taken.size()));
    });
}

TEST_CASE("loops that cross still give triangles of their own corners") {
    checkProperty([] {
        std::vector<Loop> loops(1 + randomBelow(3));
        for (Loop& loop : loops)
            for (size_t count = 3 + randomBelow(12); count > 0; --count)
                loop.push_back(glm::round(randomVector(0, 4)));
        require(coverOf(loops).count >= loops[0].size() - 2, "the outer loop has its triangles");
    });
}

TEST_CASE("points on an edge give no triangle without area") {
    const Loop loop{{0, 0, 0}, {1, 0, 0}, {2, 0, 0}, {3, 0, 0}, {3, 1, 0}, {3, 2, 0}};
    CHECK(coverOf({loop}, glm::mat4_cast(glm::normalize(Quat(1, 2, 3, 4)))).smallest >= 0.5);
    CHECK(coverOf({{{0, 0, 0}, {1, 0, 0}, {2, 0, 0}, {1, 1, 0}}}).smallest == 0.5);
}

TEST_CASE("a hole outside the polygon is ignored") {
    CHECK(coverOf({rectangle(0, 0, 4, 4), rectangle(5, 1, 1, 1), rectangle(-3, 1, 1, 1)}).area == 16);
}

TEST_CASE("a comb and a ladder of 100,000 corners are covered exactly") {
    Loop comb{{50'000, -1, 0}};
    for (double x = 50'000; x > 0; x -= 2)
        comb.insert(comb.end(), {{x, 100, 0}, {x - 1, 100, 0}, {x - 1, 0, 0}, {x - 2, 0, 0}});
    comb.emplace_back(0, -1, 0);
    CHECK(coverOf({comb}).area == 50'000 + 25'000 * 100);

    std::vector<Loop> ladder{rectangle(0, 0, 3, 50'001)};
    for (double y = 1; y < 50'000; y += 2)
        ladder.push_back(rectangle(1, y, 1, 1));
    CHECK(coverOf(ladder).area == 3 * 50'001 - 25'000);
}

} // namespace scene::test
