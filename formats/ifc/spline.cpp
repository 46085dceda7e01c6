#include "formats/ifc/spline.h"

#include "formats/ifc/placement.h"

#include <algorithm>
#include <array>

namespace scene::ifc {
namespace {

constexpr size_t highestDegree = 25;

} // namespace

Knots::Knots(const Value& degree, const Value& multiplicities, const Value& values, size_t count)
    : degree_(degree.index(highestDegree) + 1) {
    Value::Iterator value = values.begin();
    for (const Value multiplicity : multiplicities) {
        knots_.insert(knots_.end(), multiplicity.index(degree_ + 1) + 1, (*value).number());
        ++value;
    }
    if (count <= degree_ || knots_.size() != count + degree_ + 1 || !std::ranges::is_sorted(knots_) ||
        knots_[degree_] == knots_[count])
        degree.fail("has knots that do not suit its control points");
}

std::vector<double> Knots::steps() const {
    const size_t spans = knots_.size() - 2 * degree_ - 1;
    // Even straight lines are divided, since a surface of them may twist.
    const size_t inSpan = degree_ == 1 ? std::max<size_t>(1, 8 / spans) : std::clamp<size_t>(64 / spans, 4, 16);
    std::vector<double> parameters{knots_[degree_]};
    for (size_t span = degree_; span < degree_ + spans; ++span)
        for (size_t step = 1; step <= inSpan && knots_[span] < knots_[span + 1]; ++step)
            parameters.push_back(glm::mix(knots_[span], knots_[span + 1], double(step) / double(inSpan)));
    return parameters;
}

// De Boor's algorithm.
Vec4 Knots::blend(std::span<const Vec4> controls, double parameter) const {
    const auto inner = std::span(knots_).subspan(degree_ + 1, controls.size() - degree_ - 1);
    const auto first = static_cast<size_t>(std::ranges::upper_bound(inner, parameter) - inner.begin());
    std::array<Vec4, highestDegree + 1> points;
    std::ranges::copy(controls.subspan(first, degree_ + 1), points.begin());
    for (size_t round = 1; round <= degree_; ++round)
        for (size_t index = degree_; index >= round; --index) {
            const double low = knots_[first + index];
            const double high = knots_[first + index + degree_ + 1 - round];
            points[index] =
                glm::mix(points[index - 1], points[index], high > low ? (parameter - low) / (high - low) : 0);
        }
    return points[degree_];
}

std::vector<Vec4> controlsOf(const Value& points, const Value& weights) {
    std::vector<Vec4> controls;
    Value::Iterator weight = weights.begin();
    for (const Value point : points) {
        controls.push_back(Vec4(pointOf(point), 1) * (*weight).numberOr(1));
        if (controls.back().w < 1e-30)
            point.fail("has a weight that is not positive");
        ++weight;
    }
    return controls;
}

} // namespace scene::ifc
