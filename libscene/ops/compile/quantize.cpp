#include "libscene/ops/compile/quantize.h"

#include "libscene/base/parallel.h"
#include "libscene/ops/compile/instances.h"

#include <algorithm>
#include <numeric>
#include <set>

namespace scene::compile {
namespace {

template <class Integer>
void store(Stream& stream, Component component) {
    constexpr float most = std::numeric_limits<Integer>::max();
    constexpr float least = std::is_signed_v<Integer> ? -most : 0;
    const Array<float> values = stream.floats();
    std::vector<Integer> integers(values.size());
    std::transform(values.begin(), values.end(), integers.begin(), [&](float value) {
        return static_cast<Integer>(std::lrint(std::clamp(value * most, least, most)));
    });
    stream.layout = {stream.layout.type, component, true};
    stream.elements = Bytes::owning(std::move(integers));
}

bool isFraction(const Stream& stream) {
    const Array<float> values = stream.floats();
    return std::all_of(values.begin(), values.end(), [](float value) { return value >= 0 && value <= 1; });
}

/// Whether neighbouring normals mostly differ by less than a step of 8 bits, which would show as bands.
bool curvesGently(const VertexData& data) {
    const Stream* stream = data.find("NORMAL");
    if (stream == nullptr || stream->layout.type != ElementType::vec3 || data.topology != Topology::triangles)
        return false;
    const Array<Vec3f> normals = stream->floats().as<Vec3f>();
    ptrdiff_t lead = 0;
    for (size_t first = 0; first < data.indices.size(); first += 3) {
        const auto at = [&](size_t corner) { return normals[data.indices[first + corner]]; };
        const float turn = std::max(glm::distance(at(0), at(1)), glm::distance(at(0), at(2)));
        lead += turn > 1e-4F && turn < 1.0F / INT8_MAX ? 1 : -1;
    }
    return lead > 0;
}

/// How one primitive's vertices are stored.
struct Format {
    /// The lowest corner and the step of the positions' grid. A step of zero leaves them alone.
    std::array<double, 4> grid{};
    bool isStretched = false;
    std::vector<std::string> exactTexCoords;

    auto operator<=>(const Format&) const = default;
};

void snap(Stream& stream, const Vec3& origin, double step) {
    std::vector<glm::u16vec3> cells;
    const Array<Vec3f> positions = stream.floats().as<Vec3f>();
    for (const Vec3f& position : positions)
        cells.emplace_back(glm::clamp(glm::round((Vec3(position) - origin) / step), 0.0, double{UINT16_MAX}));
    stream.layout = {ElementType::vec3, Component::u16};
    stream.elements = Bytes::owning(std::move(cells));
}

VertexData inFormat(VertexData data, const Format& format) {
    const bool fineNormals = format.isStretched || curvesGently(data);
    for (Stream& stream : data.streams) {
        const std::string& semantic = stream.semantic;
        const auto& [x, y, z, step] = format.grid;
        if (!stream.target && semantic == "POSITION" && step > 0)
            snap(stream, {x, y, z}, step);
        if (stream.target || stream.layout.component != Component::f32)
            continue;
        const bool isDirection = semantic == "NORMAL" || semantic == "TANGENT";
        if (isDirection && fineNormals)
            store<int16_t>(stream, Component::i16);
        else if (isDirection)
            store<int8_t>(stream, Component::i8);
        else if ((semantic.starts_with("TEXCOORD_") || semantic.starts_with("COLOR_")) && isFraction(stream) &&
                 std::ranges::count(format.exactTexCoords, semantic) == 0)
            store<uint16_t>(stream, Component::u16);
    }
    return data;
}

/// Leads from the integers to the mesh's space. Its scale is uniform, so that it leaves normals alone.
std::optional<Trs> gridFor(const Tolerance& tolerance) {
    const double step = tolerance.usualStep();
    if (!(step > 0 && step <= tolerance.step))
        return {};
    return Trs{.translation = tolerance.bounds.min, .scale = Vec3(step)};
}

Format formatFor(const Primitive& primitive, const Tolerance& tolerance, TexelSizes& texels) {
    Format format{.isStretched = tolerance.stretch > 2};
    if (const std::optional<Trs> grid = gridFor(tolerance))
        format.grid = {grid->translation.x, grid->translation.y, grid->translation.z, grid->scale.x};
    for (const Attribute& attribute : primitive.attributes)
        if (attribute.semantic.starts_with("TEXCOORD_") && texels.stepFor(primitive, attribute.semantic) < 0x1p-16)
            format.exactTexCoords.push_back(attribute.semantic);
    return format;
}

/// Makes a node undo the grid: in its instances, its own transform or a new child.
void place(Scene& scene, const MeshNode& meshNode, const Trs& grid, std::span<const Mat4> copies) {
    Nodes& nodes = scene.nodes;
    std::vector<MeshUse> uses;
    for (const Mat4& copy : copies)
        uses.push_back({.anchorFromMeshRows = glm::dmat4x3(copy)});
    std::vector<uint32_t> all(uses.size());
    std::iota(all.begin(), all.end(), 0);
    Instances instances = uses.empty() ? Instances{grid} : instancesOf(uses, all, grid);

    NodeId node = meshNode.node;
    if (const Trs& placement = instances.placement; meshNode.isNew) {
        Trs own = nodes.local(node).trs();
        own.translation = transformPoint(own.matrix(), placement.translation);
        own.scale *= placement.scale;
        nodes.setLocal(node, Transform(own));
    } else if (placement != Trs()) {
        node = nodes.add("merged", Transform(placement), nodes.mesh(meshNode.node));
        nodes.link(node, meshNode.node);
        nodes.setMesh(meshNode.node, {});
    }
    if (!uses.empty()) {
        nodes.editTraits(meshNode.node).instances.clear();
        nodes.editTraits(node).instances = addInstances(scene, std::move(instances));
    }
}

} // namespace

void quantize(Scene& scene, std::span<const MeshNode> meshNodes, const ImageSizer& imageSize) {
    std::vector<NodeId> nodes;
    std::map<MeshId, NodeId> users;
    std::set<MeshId> unbaked;
    for (const MeshNode& meshNode : meshNodes) {
        const MeshId mesh = scene.nodes.mesh(nodes.emplace_back(meshNode.node));
        users.try_emplace(mesh, meshNode.node);
        if (meshNode.isUnbaked || std::ranges::any_of(scene.meshes[mesh].primitives, [&](const Primitive& primitive) {
                return drawsVolume(scene, primitive);
            }))
            unbaked.insert(mesh);
    }
    const Pose pose(scene);
    const Geometry geometry(pose);
    const std::vector<Tolerance> tolerances =
        tolerancesOf(geometry, nodes, [&](MeshId mesh, const Primitive& /*primitive*/) {
            return users.contains(mesh) && !unbaked.contains(mesh);
        });

    // Primitives with the same vertices and format keep sharing them.
    std::map<std::pair<std::vector<uint32_t>, Format>, size_t> jobOf;
    std::vector<std::pair<const Part*, Format>> jobs;
    std::vector<std::tuple<MeshId, uint32_t, size_t>> uses;
    TexelSizes texels(scene, imageSize);
    for (const auto& [mesh, node] : users)
        for (const Part& part : geometry.drawn(node).parts) {
            const Format format = formatFor(*part.primitive, tolerances[mesh.index], texels);
            const auto [job, isNew] = jobOf.try_emplace({geometryKey(*part.primitive), format}, jobs.size());
            if (isNew)
                jobs.emplace_back(&part, format);
            uses.emplace_back(mesh, part.primitiveIndex, job->second);
        }
    VertexReader reader(scene);
    std::vector<VertexData> rounded(jobs.size());
    parallelFor(jobs.size(), 1,
                [&](size_t job) { rounded[job] = inFormat(reader.read(*jobs[job].first), jobs[job].second); });
    std::vector<std::span<const Mat4>> copies(nodes.size());
    std::ranges::transform(nodes, copies.begin(), [&](NodeId node) { return geometry.drawn(node).instances; });

    std::vector<Primitive> stored;
    stored.reserve(rounded.size());
    for (VertexData& data : rounded)
        stored.push_back(addQuantized(scene, std::move(data)));
    for (const auto& [mesh, index, job] : uses) {
        Primitive& primitive = scene.meshes.edit(mesh).primitives[index];
        primitive = withGeometry(primitive, stored[job]);
    }
    for (size_t index = 0; index < meshNodes.size(); ++index)
        if (const std::optional<Trs> grid = gridFor(tolerances[scene.nodes.mesh(nodes[index]).index]))
            place(scene, meshNodes[index], *grid, copies[index]);
}

Primitive addQuantized(Scene& scene, VertexData data) {
    if (std::ranges::any_of(data.streams, [](const Stream& stream) {
            return stream.isSpatial() && stream.layout.component != Component::f32;
        }))
        requireExtension(scene, "KHR_mesh_quantization");
    return addGeometry(scene, std::move(data));
}

} // namespace scene::compile
