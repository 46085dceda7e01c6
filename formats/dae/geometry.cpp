#include "formats/dae/geometry.h"

#include "libscene/mesh/triangulate.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace scene::dae {
namespace {

/// Components that the source lacks, or that are not finite, come from `otherwise`.
template <class Vector>
Vector vectorAt(const Source<double>& source, size_t index, Vector otherwise) {
    for (int axis = 0; axis < Vector::length() && static_cast<size_t>(axis) < source.width; ++axis)
        if (const auto value = static_cast<float>(source[index][axis]); std::isfinite(value))
            otherwise[axis] = value;
    return otherwise;
}

/// A run of corners: a polygon with its holes, a strip or a fan.
struct Run {
    size_t size = 0;
    std::vector<uint32_t> holeStarts;
};

using Sources = std::map<Element, Source<double>>;

class PartReader {
public:
    PartReader(const Document& document, Element list, std::span<const Vec3> positions, Sources& sources)
        : document_(document), list_(list), positions_(positions), sources_(sources) {
        for (const Element input : list.children("input"))
            stride_ = std::max(stride_, offsetOf(input) + 1);
    }

    Part read() {
        part_.material = attributeOf(list_, "material");
        const Element vertex = inputOf(list_, "VERTEX");
        const std::vector<Run> runs = readRuns();
        if (tuples_.empty())
            return {};
        if (!vertex)
            throw document_.error(list_, "<{}> has no VERTEX input", list_.name());
        part_.points.resize(tuples_.size() / stride_);
        for (size_t corner = 0; corner < part_.points.size(); ++corner)
            part_.points[corner] = indexAt(corner, offsetOf(vertex), positions_.size(), vertex);
        connect(runs);
        if (stride_ == 1)
            joinCorners();
        for (const Element input : list_.parent().child("vertices").children("input"))
            readInput(input, offsetOf(vertex));
        for (const Element input : list_.children("input"))
            readInput(input, offsetOf(input));
        return std::move(part_);
    }

private:
    static size_t offsetOf(Element input) { return input.attribute("offset").as_uint(); }

    /// Returns the number of corners that it added.
    size_t addLoop(Element loop) {
        std::vector<uint32_t> more = document_.indices(loop);
        if (more.size() % stride_ != 0)
            throw document_.error(loop, "<{}> has {} indices, but each corner takes {}", loop.name(), more.size(),
                                  stride_);
        const size_t corners = more.size() / stride_;
        if (tuples_.empty())
            tuples_ = std::move(more);
        else
            tuples_.insert(tuples_.end(), more.begin(), more.end());
        return corners;
    }

    std::vector<Run> readRuns() {
        std::vector<Run> runs;
        for (const Element child : list_) {
            if (is(child, "p"))
                runs.push_back({addLoop(child)});
            if (!is(child, "ph"))
                continue;
            Run& run = runs.emplace_back(Run{addLoop(child.child("p"))});
            for (const Element hole : child.children("h")) {
                run.holeStarts.push_back(static_cast<uint32_t>(run.size));
                run.size += addLoop(hole);
            }
        }
        return runs;
    }

    uint32_t indexAt(size_t corner, size_t offset, size_t count, Element input) const {
        const uint32_t index = tuples_[corner * stride_ + offset];
        if (index >= count)
            throw document_.error(list_, "<{}> has the {} index {}, but there are only {}", list_.name(),
                                  attributeOf(input, "semantic"), index, count);
        return index;
    }

    /// Empty for an empty source. An index of -1 stands for a corner without a value.
    template <class Vector>
    std::vector<Vector> gather(Element input, size_t offset, const Vector& otherwise) {
        const auto [entry, isNew] = sources_.try_emplace(document_.sourceOf(input));
        if (isNew)
            entry->second = document_.numberSource(input);
        const Source<double>& source = entry->second;
        const size_t count = source.size();
        std::vector<Vector> values(count == 0 ? 0 : part_.points.size(), otherwise);
        for (size_t corner = 0; corner < values.size(); ++corner)
            if (tuples_[corner * stride_ + offset] != UINT32_MAX)
                values[corner] = vectorAt(source, indexAt(corner, offset, count, input), otherwise);
        return values;
    }

    void readInput(Element input, size_t offset) {
        const std::string_view semantic = attributeOf(input, "semantic");
        if (semantic == "NORMAL") {
            part_.normals = gather(input, offset, Vec3f(0));
        } else if (semantic == "TEXTANGENT" && part_.tangents.empty()) {
            part_.tangents = gather(input, offset, Vec3f(0));
        } else if (semantic == "TEXBINORMAL" && part_.binormals.empty()) {
            part_.binormals = gather(input, offset, Vec3f(0));
        } else if (semantic == "TEXCOORD" || semantic == "UV") {
            if (std::vector<Vec2f> values = gather(input, offset, Vec2f(0)); !values.empty()) {
                part_.texCoords.push_back(std::move(values));
                part_.sets.push_back(input.attribute("set").as_uint());
            }
        } else if (semantic == "COLOR") {
            if (std::vector<Vec4f> values = gather(input, offset, Vec4f(1)); !values.empty())
                part_.colors.push_back(std::move(values));
        }
    }

    void addPolygon(uint32_t first, const Run& run) {
        if (first + run.size > part_.points.size())
            throw document_.error(list_, "<vcount> asks for more than the {} corners in <p>", part_.points.size());
        if ((run.holeStarts.empty() ? run.size : run.holeStarts.front()) < 3)
            return;
        const auto positionOf = [&](uint32_t point) { return positions_[point]; };
        for (const uint32_t corner :
             triangulator_.triangles(std::span(part_.points).subspan(first, run.size), positionOf, run.holeStarts))
            part_.indices.push_back(first + corner);
    }

    void addRun(std::string_view kind, uint32_t first, const Run& run) {
        const auto end = static_cast<uint32_t>(first + run.size);
        const auto add = [&](std::initializer_list<uint32_t> corners) {
            part_.indices.insert(part_.indices.end(), corners);
        };
        if (kind == "triangles")
            for (uint32_t corner = first; corner + 2 < end; corner += 3)
                add({corner, corner + 1, corner + 2});
        else if (kind == "trifans")
            for (uint32_t corner = first + 1; corner + 1 < end; ++corner)
                add({first, corner, corner + 1});
        else if (kind == "tristrips")
            for (uint32_t corner = first, odd = 0; corner + 2 < end; ++corner, odd ^= 1U)
                add({corner + odd, corner + 1 - odd, corner + 2});
        else if (kind.starts_with("line"))
            for (uint32_t corner = first; corner + 1 < end; corner += kind == "lines" ? 2 : 1)
                add({corner, corner + 1});
        else
            addPolygon(first, run);
    }

    void connect(const std::vector<Run>& runs) {
        const std::string_view kind = list_.name();
        part_.mode = kind.starts_with("line") ? PrimitiveMode::lines : PrimitiveMode::triangles;
        uint32_t first = 0;
        if (kind == "polylist") {
            for (const uint32_t size : document_.indices(list_.child("vcount")))
                addPolygon(std::exchange(first, first + size), {size});
            return;
        }
        for (const Run& run : runs)
            addRun(kind, std::exchange(first, static_cast<uint32_t>(first + run.size)), run);
    }

    /// Where one index serves all inputs, corners at one point are equal, and joining them early saves most of the
    /// work.
    void joinCorners() {
        const auto [least, most] = std::ranges::minmax(part_.points);
        if (most - least > 4 * part_.points.size())
            return;
        std::vector<uint32_t> places(most - least + 1, UINT32_MAX);
        tuples_.clear();
        for (uint32_t& corner : part_.indices) {
            uint32_t& place = places[part_.points[corner] - least];
            if (place == UINT32_MAX) {
                place = static_cast<uint32_t>(tuples_.size());
                tuples_.push_back(part_.points[corner]);
            }
            corner = place;
        }
        part_.points = tuples_;
    }

    const Document& document_;
    Element list_;
    std::span<const Vec3> positions_;
    Sources& sources_;
    /// The indices of each corner's inputs, `stride_` at a time.
    std::vector<uint32_t> tuples_;
    size_t stride_ = 1;
    Triangulator triangulator_;
    Part part_;
};

} // namespace

Geometry::Geometry(const Document& document, Element element) {
    const Element mesh = element.child("mesh");
    const Source<double> points = document.numberSource(inputOf(mesh.child("vertices"), "POSITION"));
    positions.resize(points.size(), Vec3(0));
    for (size_t index = 0; index < positions.size(); ++index)
        std::copy_n(points[index], std::min<size_t>(points.width, 3), &positions[index].x);

    Sources sources;
    if (const Element input = inputOf(mesh.child("vertices"), "NORMAL")) {
        const Source<double>& source = sources[document.sourceOf(input)] = document.numberSource(input);
        for (size_t index = 0; index < source.size(); ++index)
            normals.push_back(vectorAt(source, index, Vec3f(0)));
    }
    for (const Element list : mesh)
        if (list.child("p") || list.child("ph"))
            if (Part part = PartReader(document, list, positions, sources).read(); !part.indices.empty())
                parts.push_back(std::move(part));
}

} // namespace scene::dae
