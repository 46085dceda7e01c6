#include "formats/dae/meshes.h"

#include "formats/conventions/axes.h"
#include "formats/conventions/color.h"
#include "formats/conventions/corners.h"
#include "libscene/base/parallel.h"
#include "libscene/edit/affine.h"
#include "libscene/mesh/normals.h"
#include "libscene/mesh/winding.h"

#include <algorithm>

namespace scene::dae {
namespace {

/// Does the work for one chain that needs no scene, so that many can be read at once.
class ShapeReader {
public:
    ShapeReader(const Document& document, const Chain& chain, Shape& shape) : document_(document), shape_(shape) {
        Geometry geometry(document, shape.geometry = chain.geometry);
        sceneFromFile_ = document.spaceOf(chain.geometry).sceneFromFile();
        if (chain.skin)
            readSkin(chain.skin, geometry.positions.size());
        normalFromFile_ = normalMatrix(sceneFromFile_);
        if (chain.morph)
            readMorph(chain.morph, geometry);
        const std::vector<Vec3f> positions = placed(geometry.positions);
        for (Part& part : geometry.parts) {
            corners_.push_back(cornersOf(part, positions));
            shape.parts.push_back({.material = part.material, .sets = std::move(part.sets)});
        }
    }

    void store(Scene& scene) {
        for (size_t part = 0; part < corners_.size(); ++part) {
            std::vector<Displacement> targets;
            for (Target& target : targets_)
                targets.push_back({target.positions, std::move(target.normals[part])});
            shape_.primitives.push_back(addCorners(scene, std::move(corners_[part]), influences_, targets));
        }
    }

private:
    struct Target {
        std::vector<Vec3f> positions;
        /// By part, then by corner.
        std::vector<std::vector<Vec3f>> normals;
    };

    void readSkin(Element skin, size_t vertexCount) {
        Binding& binding = shape_.binding.emplace(document_, skin, vertexCount);
        const Space space = document_.spaceOf(skin.parent());
        sceneFromFile_ = space.converted(binding.bindShape) * sceneFromFile_;
        for (Mat4& matrix : binding.inverseBinds)
            if (!isAffine(matrix = space.converted(matrix)))
                throw document_.error(skin, "the skin '{}' has a matrix that is not finite", nameOf(skin.parent()));
        const auto own = static_cast<uint16_t>(binding.joints.size());
        shape_.staysPartly =
            std::ranges::find(binding.jointWeights, own, &JointWeight::joint) != binding.jointWeights.end();
        influences_ = influencesOf(std::move(binding.jointWeights), vertexCount, [&] {
            shape_.staysPartly = true;
            return own;
        });
    }

    Vec3f finite(const Vec3f& position) const {
        if (!std::isfinite(position.x + position.y + position.z))
            throw document_.error(shape_.geometry, "a vertex of the mesh '{}' is not finite", nameOf(shape_.geometry));
        return position;
    }

    std::vector<Vec3f> placed(std::vector<Vec3>& positions) {
        Box box;
        for (Vec3& position : positions)
            box.add(position = transformPoint(sceneFromFile_, position));
        shape_.offset = offsetFor(box);
        std::vector<Vec3f> result(positions.size());
        std::ranges::transform(positions, result.begin(),
                               [&](const Vec3& position) { return position - shape_.offset; });
        return result;
    }

    Vec3f normalOf(const Vec3f& normal) const {
        // Adding zero makes -0 into 0, so that equal normals have equal bytes.
        return directionOf(normalFromFile_ * Vec3(normal)).value_or(Vec3(0)) + 0.0;
    }

    /// Normals are blended where the target has them for each position, or has the same faces as the base.
    std::vector<Vec3f> normalChanges(const Part& base, const Geometry& target, size_t part, bool relative) const {
        const bool twin = !relative && part < target.parts.size() && target.parts[part].points == base.points &&
                          !target.parts[part].normals.empty();
        std::vector<Vec3f> changes(twin || target.normals.size() >= target.positions.size() ? base.normals.size() : 0);
        for (size_t corner = 0; corner < changes.size(); ++corner) {
            const Vec3f& own = base.normals[corner];
            const Vec3f& other = twin ? target.parts[part].normals[corner] : target.normals[base.points[corner]];
            changes[corner] = normalOf(relative ? own + other : other) - normalOf(own);
        }
        return changes;
    }

    void readMorph(Element morph, const Geometry& base) {
        const bool relative = attributeOf(morph, "method") == "RELATIVE";
        const Element weights = inputOf(morph.child("targets"), "MORPH_WEIGHT");
        for (const std::string_view id : document_.nameSource(inputOf(morph.child("targets"), "MORPH_TARGET")).values) {
            const Element element = document_.find(id, "geometry");
            const Geometry from(document_, element);
            if (!element || from.positions.size() != base.positions.size())
                throw document_.error(morph, "the morph target '{}' is no geometry with {} vertices", id,
                                      base.positions.size());
            shape_.targetNames.push_back(nameOf(element));
            Target& target = targets_.emplace_back();
            for (size_t point = 0; point < from.positions.size(); ++point)
                target.positions.push_back(finite(transformVector(
                    sceneFromFile_, from.positions[point] - (relative ? Vec3(0) : base.positions[point]))));
            for (size_t part = 0; part < base.parts.size(); ++part)
                target.normals.push_back(normalChanges(base.parts[part], from, part, relative));
        }
        if (weights && !targets_.empty())
            shape_.weights = {document_.sourceOf(weights), document_.numberSource(weights).values};
        shape_.weights.rest.resize(targets_.size());
        std::ranges::replace_if(shape_.weights.rest, [](double weight) { return !std::isfinite(weight); }, 0);
    }

    /// Viewers work tangents out where there are none, so a set with a broken one is left out.
    std::vector<Vec4f> tangentsOf(const Part& part, std::span<const Vec3f> normals) const {
        std::vector<Vec4f> tangents(normals.empty() || part.binormals.empty() ? 0 : part.tangents.size());
        for (size_t corner = 0; corner < tangents.size(); ++corner) {
            const std::optional<Vec3> tangent = directionOf(transformVector(sceneFromFile_, part.tangents[corner]));
            if (!tangent)
                return {};
            const Vec3 binormal = transformVector(sceneFromFile_, part.binormals[corner]);
            tangents[corner] = {*tangent, glm::dot(glm::cross(Vec3(normals[corner]), *tangent), binormal) < 0 ? -1 : 1};
        }
        return tangents;
    }

    Corners cornersOf(Part& part, std::span<const Vec3f> positions) const {
        Corners corners{.mode = part.mode,
                        .indices = std::move(part.indices),
                        .normals = std::move(part.normals),
                        .texCoords = std::move(part.texCoords),
                        .colors = std::move(part.colors),
                        .points = std::move(part.points)};
        if (corners.mode == PrimitiveMode::triangles && glm::determinant(sceneFromFile_) < 0)
            turnOver(corners.indices);
        corners.positions.reserve(corners.points.size());
        for (const uint32_t point : corners.points)
            corners.positions.push_back(finite(positions[point]));
        for (Vec3f& normal : corners.normals)
            normal = normalOf(normal);
        corners.tangents = tangentsOf(part, corners.normals);
        for (std::vector<Vec2f>& set : corners.texCoords)
            for (Vec2f& point : set)
                point.y = 1 - point.y;
        // These write the bytes of sRGB colours, over 255.
        const bool srgb = document_.isFrom("Blender") || document_.isFrom("VCGLib") || document_.isFrom("MeshLab");
        for (std::vector<Vec4f>& set : corners.colors)
            for (Vec4f& color : set)
                color = srgb ? Vec4f(clampedLinearColor(color)) : glm::clamp(color, 0.0F, 1.0F);
        return corners;
    }

    const Document& document_;
    Shape& shape_;
    Mat4 sceneFromFile_{1};
    Mat3 normalFromFile_{1};
    std::vector<Influences> influences_;
    std::vector<Target> targets_;
    std::vector<Corners> corners_;
};

} // namespace

Meshes::Meshes(const Document& document, Scene& scene, const Locator& locator, Notes& notes,
               std::span<const Element> instances)
    : scene_(scene), materials_(document, scene, locator, notes) {
    // Nothing refers to Blender's morphs: a geometry has the one that names it.
    std::map<Element, Element> morphs;
    for (const Element controller : document.all("library_controllers", "controller"))
        if (const Element morph = controller.child("morph"); morph && document.blenderVersion() > 0)
            morphs[document.find(attributeOf(morph, "source"), "geometry")] = morph;
    std::vector<Chain> chains;
    for (const Element instance : instances) {
        Chain chain(document, instance);
        chain.morph = chain.morph ? chain.morph : morphs[chain.geometry];
        const auto [entry, isNew] = shapes_.try_emplace(chain.head);
        shapeOfInstance_[instance] = &entry->second;
        if (!isNew)
            continue;
        chains.push_back(chain);
        if (!chain.geometry.child("mesh"))
            notes.add(Code::leftOut, "left out the geometry '{}', which is no mesh", nameOf(chain.geometry));
    }
    // Loose corners take several times the memory of what is stored.
    const size_t batch = 8 * threadCount();
    for (size_t first = 0; first < chains.size(); first += batch) {
        std::vector<std::optional<ShapeReader>> readers(std::min(batch, chains.size() - first));
        parallelFor(readers.size(), 1, [&](size_t index) {
            readers[index].emplace(document, chains[first + index], shapes_.at(chains[first + index].head));
        });
        for (std::optional<ShapeReader>& reader : readers)
            reader->store(scene);
    }
}

MeshId Meshes::meshOf(std::span<const Element> instances) {
    std::vector<std::pair<const Shape*, std::vector<MaterialId>>> key;
    for (const Element instance : instances)
        key.emplace_back(&shapeOf(instance),
                         materials_.of(instance, shapeOf(instance).geometry, shapeOf(instance).parts));
    MeshId& id = meshes_[key];
    if (id)
        return id;
    const Shape& first = *key.front().first;
    Mesh mesh{.name = nameOf(first.geometry), .weights = first.weights.rest};
    for (const auto& [shape, materials] : key)
        for (size_t part = 0; part < materials.size(); ++part)
            setMaterial(scene_, mesh.primitives.emplace_back(shape->primitives[part]), materials[part]);
    if (!first.targetNames.empty())
        nameTargets(scene_, first.targetNames, mesh);
    return id = scene_.meshes.add(std::move(mesh));
}

} // namespace scene::dae
