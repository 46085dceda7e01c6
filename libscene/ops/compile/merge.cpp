#include "libscene/ops/compile/merge.h"

#include "libscene/base/limits.h"
#include "libscene/base/parallel.h"
#include "libscene/ops/compile/geometry_pool.h"

#include <algorithm>
#include <cstring>

namespace scene::compile {
namespace {

/// Empty streams for the result. An attribute keeps its layout if it is only copied and all inputs agree on it.
std::vector<Stream> mergedStreams(std::span<const MergeInput> inputs) {
    std::map<std::string_view, std::pair<Stream, size_t>> found;
    for (const MergeInput& input : inputs) {
        for (const Stream& stream : input.data->streams) {
            auto& [merged, agreeing] = found[stream.semantic];
            if (agreeing == 0)
                merged = {stream.semantic, {}, stream.layout};
            agreeing += stream.hasLayout(merged.layout) ? 1 : 0;
            merged.layout.type = std::max(merged.layout.type, stream.layout.type);
        }
    }
    std::vector<Stream> streams;
    for (auto& [semantic, entry] : found) {
        Stream& stream = streams.emplace_back(std::move(entry.first));
        if (entry.second < inputs.size() || stream.isSpatial())
            stream.layout = {stream.layout.type};
    }
    return streams;
}

Vec3f unitOr(const Vec3& vector, const Vec3f& otherwise) {
    const double length = glm::length(vector);
    return std::isnormal(length) ? Vec3f(vector / length) : otherwise;
}

template <class Change>
void convert(const Stream* from, size_t count, const Stream& to, std::byte* out, const Change& change) {
    const Array<float> values = from != nullptr ? from->floats() : Array<float>();
    const size_t width = values.size() / count;
    const size_t size = to.elementSize();
    Vec4f value = defaultValueOf(to.semantic).value_or(Vec4f(0));
    for (size_t vertex = 0; vertex < count; ++vertex) {
        std::copy_n(values.data() + vertex * width, width, &value.x);
        const Vec4f changed = change(value);
        std::memcpy(out + vertex * size, &changed, size);
    }
}

void bake(const MergeInput& input, const Stream& to, std::byte* out) {
    const Stream* from = input.data->find(to.semantic);
    const size_t count = input.data->vertexCount;
    const Mat4& matrix = input.matrix;
    if (to.semantic == "POSITION") {
        convert(from, count, to, out, [&](const Vec3f& point) { return Vec4f(transformPoint(matrix, point), 1); });
    } else if (to.semantic == "NORMAL") {
        const Mat3 carry = normalMatrix(matrix);
        convert(from, count, to, out, [&](const Vec3f& own) { return Vec4f(unitOr(carry * Vec3(own), {0, 1, 0}), 0); });
    } else if (to.semantic == "TANGENT") {
        const float handedness = glm::determinant(Mat3(matrix)) < 0 ? -1 : 1;
        convert(from, count, to, out, [&](const Vec4f& own) {
            return Vec4f(unitOr(transformVector(matrix, Vec3(own)), {1, 0, 0}), own.w * handedness);
        });
    } else if (from != nullptr && from->hasLayout(to.layout)) {
        std::memcpy(out, from->elements.data(), from->elements.size());
    } else {
        convert(from, count, to, out, [](const Vec4f& value) { return value; });
    }
}

void bakeIndices(const MergeInput& input, uint32_t firstVertex, std::span<uint32_t> out) {
    const std::vector<uint32_t>& indices = input.data->indices;
    std::transform(indices.begin(), indices.end(), out.begin(), [&](uint32_t index) { return firstVertex + index; });
    if (input.data->topology == Topology::triangles && glm::determinant(Mat3(input.matrix)) < 0)
        for (size_t corner = 0; corner < indices.size(); corner += 3)
            std::swap(out[corner + 1], out[corner + 2]);
}

} // namespace

VertexData merge(std::span<const MergeInput> inputs) {
    if (inputs.size() == 1 && inputs.front().matrix == Mat4(1))
        return *inputs.front().data;
    VertexData merged{.topology = inputs.front().data->topology, .streams = mergedStreams(inputs)};
    std::vector<std::pair<size_t, size_t>> starts;
    size_t indexCount = 0;
    for (const MergeInput& input : inputs) {
        starts.emplace_back(merged.vertexCount, indexCount);
        merged.vertexCount += input.data->vertexCount;
        indexCount += input.data->indices.size();
    }
    if (std::max(merged.vertexCount * sizeof(Vec4f), indexCount * sizeof(uint32_t)) > limits::decodedBytes)
        throw Error(Code::pastLimit,
                    "merging would make one mesh of {} vertices, which is past the limit; allow instancing, or compile "
                    "parts of the scene with --select",
                    merged.vertexCount);

    constexpr size_t inputsPerTask = 256;
    for (Stream& stream : merged.streams) {
        std::vector<std::byte> elements(merged.vertexCount * stream.elementSize());
        parallelFor(inputs.size(), inputsPerTask, [&](size_t input) {
            bake(inputs[input], stream, &elements[starts[input].first * stream.elementSize()]);
        });
        stream.elements = Bytes::owning(std::move(elements));
    }
    merged.indices.resize(indexCount);
    for (size_t input = 0; input < inputs.size(); ++input)
        bakeIndices(inputs[input], starts[input].first, std::span(merged.indices).subspan(starts[input].second));
    if (inputs.size() > 1)
        weld(merged);
    return merged;
}

} // namespace scene::compile
