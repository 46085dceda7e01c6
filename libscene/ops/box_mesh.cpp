#include "libscene/ops/box_mesh.h"

#include "libscene/edit/build.h"

#include <algorithm>
#include <array>

namespace scene {
namespace {

constexpr size_t cornersPerBox = 8;
constexpr size_t faceVerticesPerBox = 24;

/// The corners of the faces -x, +x, -y, +y, -z and +z, anticlockwise from outside.
constexpr std::array<unsigned, faceVerticesPerBox> faceCorners{0, 4, 6, 2, 1, 3, 7, 5, 0, 1, 5, 4,
                                                               2, 6, 7, 3, 0, 2, 3, 1, 4, 5, 7, 6};

Vec3 outwards(const Vec3& offset) {
    const double length = glm::length(offset);
    return length > 0 ? offset / length : Vec3(0, 1, 0);
}

} // namespace

Material boxMaterial(const Vec4& color) {
    return {.name = "box",
            .baseColor = color,
            .metallic = 0,
            .alphaMode = color.w < 1 ? AlphaMode::blend : AlphaMode::opaque};
}

MeshId makeBoxMesh(Scene& scene, const Box& box, const Vec4& color, BoxShading shading) {
    if (box.empty())
        throw Error("an empty box has no mesh");
    BoxBatch batch(1, shading, false);
    batch.set(0, box, Mat4(1));
    return BoxMeshWriter(scene).add(std::move(batch), scene.materials.add(boxMaterial(color)));
}

BoxBatch::BoxBatch(size_t count, BoxShading shading, bool colored) {
    const bool faceNormals = shading == BoxShading::flat && count <= mostBoxesWithFaceNormals;
    verticesPerBox_ = faceNormals ? faceVerticesPerBox : cornersPerBox;
    positions_.resize(count * verticesPerBox_);
    normals_.resize(faceNormals || shading == BoxShading::smooth ? positions_.size() : 0);
    colors_.resize(colored ? positions_.size() : 0);
}

void BoxBatch::set(size_t index, const Box& box, const Mat4& meshFromBox, const Vec3& color) {
    // Swapping the two sides in x undoes a mirror, so that all boxes keep the same indices.
    const unsigned swap = glm::determinant(Mat3(meshFromBox)) < 0 ? 1 : 0;
    const auto corner = [&](unsigned which) { return transformPoint(meshFromBox, box.corner(which ^ swap)); };
    const size_t first = index * verticesPerBox_;

    if (verticesPerBox_ == faceVerticesPerBox) {
        const Mat3 normals = normalMatrix(meshFromBox);
        for (unsigned vertex = 0; vertex < faceVerticesPerBox; ++vertex) {
            const unsigned axis = vertex / 8;
            const bool positive = ((faceCorners[vertex] ^ swap) >> axis & 1U) != 0;
            positions_[first + vertex] = corner(faceCorners[vertex]);
            normals_[first + vertex] = outwards(normals[axis] * (positive ? 1.0 : -1.0));
        }
    } else {
        for (unsigned which = 0; which < cornersPerBox; ++which) {
            positions_[first + which] = corner(which);
            if (!normals_.empty())
                normals_[first + which] = outwards(corner(which) - transformPoint(meshFromBox, box.center()));
        }
    }
    if (!colors_.empty()) {
        const Vec4 scaled = Vec4(glm::clamp(color, 0.0, 1.0), 1) * double{UINT16_MAX};
        std::fill_n(&colors_[first], verticesPerBox_, glm::u16vec4(scaled + 0.5));
    }
}

MeshId BoxMeshWriter::add(BoxBatch batch, MaterialId material, size_t maxPrimitives) {
    const size_t count = batch.size();
    const size_t perBox = batch.verticesPerBox_;
    const size_t perPrimitive = std::max((UINT16_MAX - 1) / perBox, (count + maxPrimitives - 1) / maxPrimitives);
    const auto positions = Array<Vec3f>::owning(std::move(batch.positions_));
    const auto normals = Array<Vec3f>::owning(std::move(batch.normals_));
    const auto colors = Array<glm::u16vec4>::owning(std::move(batch.colors_));

    Mesh mesh;
    for (size_t first = 0; first < count; first += perPrimitive) {
        const size_t boxes = std::min(perPrimitive, count - first);
        Primitive primitive{.indices = indicesFor(boxes, perBox), .material = material};
        const auto store = [&](std::string_view semantic, const auto& values, const Layout& layout, Usage usage) {
            if (values.empty())
                return;
            const Bytes bytes = values.slice(first * perBox, boxes * perBox).template as<std::byte>();
            setAttribute(primitive.attributes, semantic, addAccessor(scene_, bytes, layout, usage));
        };
        store("POSITION", positions, {ElementType::vec3}, Usage::positions);
        store("NORMAL", normals, {ElementType::vec3}, Usage::attribute);
        store("COLOR_0", colors, {ElementType::vec4, Component::u16, true}, Usage::attribute);
        mesh.primitives.push_back(std::move(primitive));
    }
    return scene_.meshes.add(std::move(mesh));
}

AccessorId BoxMeshWriter::indicesFor(size_t boxes, size_t verticesPerBox) {
    AccessorId& accessor = indices_[{boxes, verticesPerBox}];
    if (accessor)
        return accessor;
    std::vector<uint32_t> indices;
    indices.reserve(boxes * BoxBatch::trianglesPerBox * 3);
    for (size_t box = 0; box < boxes; ++box)
        for (unsigned face = 0; face < faceVerticesPerBox; face += 4)
            for (const unsigned vertex : {face, face + 1, face + 2, face, face + 2, face + 3})
                indices.push_back(box * verticesPerBox +
                                  (verticesPerBox == cornersPerBox ? faceCorners[vertex] : vertex));
    return accessor = addIndices(scene_, std::move(indices));
}

} // namespace scene
