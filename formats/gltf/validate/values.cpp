#include "formats/gltf/validate/values.h"

#include "libscene/query/accessor.h"
#include "libscene/query/stored_value.h"

#include <cmath>

namespace scene::gltf::rules {
namespace {

/// The elements that break one rule.
class Tally {
public:
    void add(size_t element, double value) {
        if (count_++ == 0) {
            first_ = element;
            value_ = value;
        }
    }
    void report(const Reporter& at, IssueCode code) const {
        if (count_ > 0)
            at.report(code, fmt::format("{:.9g} at element {}{}", value_, first_,
                                        count_ > 1 ? fmt::format(", and {} more", count_ - 1) : ""));
    }

private:
    size_t count_ = 0;
    size_t first_ = 0;
    double value_ = 0;
};

void checkSparseIndices(const Scene& scene, const Sparse& sparse, size_t count, const Reporter& at) {
    const Bytes bytes = bytesOf(scene, sparse.indexView);
    Tally unordered;
    Tally outside;
    withComponentType(sparse.indexComponent, [&]<class T>(T) {
        double last = -1;
        for (size_t i = 0; i < sparse.count; ++i) {
            const double index = valueAt<T>(&bytes[sparse.indexOffset + i * sizeof(T)]);
            if (index <= std::exchange(last, index))
                unordered.add(i, index);
            if (index >= static_cast<double>(count))
                outside.add(i, index);
        }
    });
    unordered.report(at, "ACCESSOR_SPARSE_INDICES_NON_INCREASING");
    outside.report(at, "ACCESSOR_SPARSE_INDEX_OOB");
}

/// The least and the greatest value of one component. A NaN is neither.
template <class T>
Vec2 rangeOf(const Bytes& elements, const Accessor& accessor, size_t component) {
    const size_t stride = elementSize(accessor);
    const size_t columns = columnCount(accessor.type);
    const size_t rows = componentCount(accessor.type) / columns;
    const size_t offset = component / rows * (stride / columns) + component % rows * sizeof(T);
    T least = std::numeric_limits<T>::max();
    T most = std::numeric_limits<T>::lowest();
    for (size_t place = offset; place < elements.size(); place += stride) {
        const T value = valueAt<T>(&elements[place]);
        least = std::min(least, value);
        most = std::max(most, value);
    }
    return {least, most};
}

void checkBounds(const Bytes& elements, const Accessor& accessor, const std::string& pointer, Issues& issues) {
    // Bounds of floats are meant as floats, however many digits they are written with.
    const auto stated = [&](double bound) {
        return accessor.component == Component::f32 ? static_cast<float>(bound) : bound;
    };
    for (size_t i = 0; i < std::max(accessor.min.size(), accessor.max.size()); ++i) {
        Vec2 range(0);
        withComponentType(accessor.component, [&]<class T>(T) { range = rangeOf<T>(elements, accessor, i); });
        if (!accessor.min.empty() && stated(accessor.min[i]) != range[0]) {
            const Reporter at(issues, fmt::format("{}/min/{}", pointer, i));
            at.report("ACCESSOR_MIN_MISMATCH", accessor.min[i], range[0]);
            if (range[0] < accessor.min[i])
                at.report("ACCESSOR_ELEMENT_OUT_OF_MIN_BOUND", accessor.min[i]);
        }
        if (!accessor.max.empty() && stated(accessor.max[i]) != range[1]) {
            const Reporter at(issues, fmt::format("{}/max/{}", pointer, i));
            at.report("ACCESSOR_MAX_MISMATCH", accessor.max[i], range[1]);
            if (range[1] > accessor.max[i])
                at.report("ACCESSOR_ELEMENT_OUT_OF_MAX_BOUND", accessor.max[i]);
        }
    }
}

/// Reports each component for which `breaks(value, place)`.
template <class Breaks>
void checkEach(const Scene& scene, AccessorId id, const Reporter& at, IssueCode code, const Breaks& breaks) {
    const Array<float> values = readFloats(scene, id);
    // Counting first needs no branch, so valid data is passed over with vector instructions.
    size_t faults = 0;
    for (size_t i = 0; i < values.size(); ++i)
        faults += breaks(values.data(), i) ? 1 : 0;
    Tally tally;
    for (size_t i = 0; faults > 0 && i < values.size(); ++i)
        if (breaks(values.data(), i))
            tally.add(i / componentCount(scene.accessors[id].type), values[i]);
    tally.report(at, code);
}

bool isUnit(double squaredLength, double tolerance) {
    return !(squaredLength < (1 - tolerance) * (1 - tolerance) || squaredLength > (1 + tolerance) * (1 + tolerance));
}

/// One set of four joints and weights for each vertex.
struct Influences {
    Array<uint32_t> joints;
    Array<float> weights;
    Tally outside, repeated, idle, negative;
};

} // namespace

void checkValues(const Scene& scene, AccessorId id, Issues& issues) {
    const Accessor& accessor = scene.accessors[id];
    const std::string pointer = pointerOf({Kind::accessor, id.index});
    if (accessor.sparse)
        checkSparseIndices(scene, *accessor.sparse, accessor.count, {issues, pointer + "/sparse"});
    if (accessor.component == Component::f32)
        checkEach(scene, id, {issues, pointer}, "ACCESSOR_INVALID_FLOAT",
                  [](const float* values, size_t i) { return !std::isfinite(values[i]); });
    if (!accessor.min.empty() || !accessor.max.empty())
        checkBounds(readElements(scene, id), accessor, pointer, issues);
}

void checkDirections(const Scene& scene, AccessorId id, const Reporter& at) {
    const Array<float> values = readFloats(scene, id);
    const size_t width = componentCount(scene.accessors[id].type);
    Tally lengths;
    Tally signs;
    for (size_t i = 0; i < values.size(); i += width) {
        const Vec3 direction(values[i], values[i + 1], values[i + 2]);
        if (!isUnit(glm::dot(direction, direction), directionTolerance))
            lengths.add(i / width, glm::length(direction));
        if (width == 4 && std::abs(values[i + 3]) != 1)
            signs.add(i / width, values[i + 3]);
    }
    lengths.report(at, "ACCESSOR_VECTOR3_NON_UNIT");
    signs.report(at, "ACCESSOR_INVALID_SIGN");
}

void checkColors(const Scene& scene, AccessorId id, const Reporter& at) {
    if (scene.accessors[id].component == Component::f32)
        checkEach(scene, id, at, "ACCESSOR_NON_CLAMPED",
                  [](const float* values, size_t i) { return values[i] < 0 || values[i] > 1; });
}

void checkIndices(const Scene& scene, AccessorId id, size_t vertexCount, bool triangles, const Reporter& at) {
    const Array<uint32_t> indices = readIntegers(scene, id);
    const size_t restart = (size_t{1} << 8 * componentSize(scene.accessors[id].component)) - 1;
    Tally outside;
    Tally restarts;
    Tally degenerate;
    for (size_t i = 0; i < indices.size(); ++i) {
        if (indices[i] >= vertexCount)
            outside.add(i, indices[i]);
        if (indices[i] == restart)
            restarts.add(i, indices[i]);
    }
    for (size_t i = 0; triangles && i + 2 < indices.size(); i += 3)
        if (indices[i] == indices[i + 1] || indices[i] == indices[i + 2] || indices[i + 1] == indices[i + 2])
            degenerate.add(i, indices[indices[i] == indices[i + 1] ? i : i + 2]);
    outside.report(at, "ACCESSOR_INDEX_OOB");
    restarts.report(at, "ACCESSOR_INDEX_PRIMITIVE_RESTART");
    degenerate.report(at, "ACCESSOR_INDEX_TRIANGLE_DEGENERATE");
}

void checkAffine(const Scene& scene, AccessorId id, const Reporter& at) {
    checkEach(scene, id, at, "ACCESSOR_INVALID_IBM",
              [](const float* values, size_t i) { return i % 4 == 3 && values[i] != (i % 16 == 15 ? 1.0F : 0.0F); });
}

void checkTimes(const Scene& scene, AccessorId id, const Reporter& at) {
    checkEach(scene, id, at, "ACCESSOR_ANIMATION_INPUT_NEGATIVE",
              [](const float* times, size_t i) { return times[i] < 0; });
    checkEach(scene, id, at, "ACCESSOR_ANIMATION_INPUT_NON_INCREASING",
              [](const float* times, size_t i) { return i > 0 && times[i] <= times[i - 1]; });
}

void checkRotations(const Scene& scene, AccessorId id, bool cubic, const Reporter& at) {
    const Array<Vec4f> rotations = readVec4(scene, id);
    Tally lengths;
    for (size_t i = cubic ? 1 : 0; i < rotations.size(); i += cubic ? 3 : 1)
        if (const Vec4 rotation(rotations[i]); !isUnit(glm::dot(rotation, rotation), rotationTolerance))
            lengths.add(i, glm::length(rotation));
    lengths.report(at, "ACCESSOR_ANIMATION_SAMPLER_OUTPUT_NON_NORMALIZED_QUATERNION");
}

void checkInfluences(const Scene& scene, std::span<const AccessorId> sets, size_t jointCount,
                     const std::string& attributes, Issues& issues) {
    constexpr double errorOfOneWeight = 2e-7;
    std::vector<Influences> all;
    for (size_t i = 0; i < sets.size(); i += 2)
        all.push_back({readIntegers(scene, sets[i]), readFloats(scene, sets[i + 1])});
    Tally sums;
    std::vector<uint32_t> seen;
    for (size_t vertex = 0; vertex < scene.accessors[sets.front()].count; ++vertex) {
        float sum = 0;
        seen.clear();
        for (size_t slot = 0; slot < 4 * all.size(); ++slot) {
            Influences& set = all[slot / 4];
            const uint32_t joint = set.joints[4 * vertex + slot % 4];
            const float weight = set.weights[4 * vertex + slot % 4];
            if (joint >= jointCount)
                set.outside.add(vertex, joint);
            else if (weight == 0 && joint != 0)
                set.idle.add(vertex, joint);
            if (weight == 0 || joint >= jointCount)
                continue;
            if (std::ranges::find(seen, joint) != seen.end())
                set.repeated.add(vertex, joint);
            if (weight < 0)
                set.negative.add(vertex, weight);
            seen.push_back(joint);
            sum += std::max(weight, 0.0F);
        }
        if (std::abs(sum - 1.0) > errorOfOneWeight * static_cast<double>(seen.size()))
            sums.add(vertex, sum);
    }
    for (size_t i = 0; i < all.size(); ++i) {
        const Reporter joints(issues, fmt::format("{}/JOINTS_{}", attributes, i));
        const Reporter weights(issues, fmt::format("{}/WEIGHTS_{}", attributes, i));
        all[i].outside.report(joints, "ACCESSOR_JOINTS_INDEX_OOB");
        all[i].repeated.report(joints, "ACCESSOR_JOINTS_INDEX_DUPLICATE");
        all[i].idle.report(joints, "ACCESSOR_JOINTS_USED_ZERO_WEIGHT");
        all[i].negative.report(weights, "ACCESSOR_WEIGHTS_NEGATIVE");
        sums.report(weights, "ACCESSOR_WEIGHTS_NON_NORMALIZED");
    }
}

} // namespace scene::gltf::rules
