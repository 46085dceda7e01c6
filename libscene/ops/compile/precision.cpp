#include "libscene/ops/compile/precision.h"

#include "libscene/base/parallel.h"
#include "libscene/mesh/box_tree.h"
#include "libscene/mesh/disjoint_sets.h"
#include "libscene/mesh/features.h"
#include "libscene/mesh/triangle.h"
#include "libscene/query/accessor.h"
#include "libscene/query/bounds.h"
#include "libscene/query/collect.h"

#include <algorithm>
#include <deque>
#include <set>

namespace scene::compile {
namespace {

// How many steps each kind of feature must span.
constexpr double stepsInBody = 8192;
constexpr double stepsInPiece = 32;
constexpr double stepsInEdge = 16;
constexpr double stepsInGap = 8;
/// Most models have some stray edges and gaps. Those below this many metres do not count, and none asks for a step
/// below half of it.
constexpr double unseen = 1e-4;

/// A line repeats its second corner, and a point its only one.
using Corners = std::array<Vec3, 3>;

double longestSide(const Box& box) {
    return box.empty() ? 0 : std::max({box.size().x, box.size().y, box.size().z});
}

Box widened(const Box& box, double margin) {
    return {box.min - margin, box.max + margin};
}

bool overlap(const Box& a, const Box& b) {
    return glm::all(glm::lessThanEqual(a.min, b.max)) && glm::all(glm::lessThanEqual(b.min, a.max));
}

bool liesOnEdge(const Vec3& point, const Corners& corners, double margin) {
    return std::ranges::any_of(std::array{0, 1, 2}, [&](int from) {
        const Vec3 edge = corners[(from + 1) % 3] - corners[from];
        const double along = glm::dot(point - corners[from], edge) / (glm::dot(edge, edge) + 1e-300);
        return glm::distance(point, corners[from] + edge * std::clamp(along, 0.0, 1.0)) <= margin;
    });
}

/// How far the centre of one triangle lies over or under another that is parallel to it. Otherwise zero.
double gapBetween(const Corners& one, const Corners& other) {
    const auto normalOf = [](const Corners& c) { return glm::normalize(glm::cross(c[1] - c[0], c[2] - c[0])); };
    const Vec3 centre = (one[0] + one[1] + one[2]) / 3.0;
    const Vec3 normal = normalOf(other);
    for (int from = 0; from < 3; ++from)
        if (!(glm::dot(glm::cross(other[(from + 1) % 3] - other[from], centre - other[from]), normal) >= 0))
            return 0;
    return std::abs(glm::dot(normal, normalOf(one))) > 0.9999 ? std::abs(glm::dot(centre - other[0], normal)) : 0;
}

struct Elements {
    std::vector<std::array<Vec3f, 3>> corners;
    /// A bit for each corner that is the first use of its vertex.
    std::vector<uint8_t> firstUses;
    BoxTree tree;
};

/// The primitives of a mesh that are rounded, or those that are not, as some nodes draw them.
struct PrimitiveSet {
    MeshId mesh;
    bool isRounded = false;
    std::vector<const Part*> parts;
    Box bounds;
    std::vector<size_t> copies;
    /// The most that a copy is scaled by.
    double scale = 0;
    /// In the space of its shapes, which for a skin is the world's.
    double step = 0;
    /// The meshes that it touches in its own space.
    std::set<MeshId> partners;
    Once<Elements> lazyElements;

    const Elements& elements() {
        return lazyElements.get([&] {
            Elements all;
            for (const Part* part : parts) {
                const Shape& shape = *part->shape;
                const auto size = static_cast<size_t>(shape.topology);
                std::vector<bool> seen(shape.positions.size());
                for (size_t first = 0; first < shape.indices.size(); first += size) {
                    all.corners.emplace_back();
                    all.firstUses.push_back(0);
                    for (size_t corner = 0; corner < 3; ++corner) {
                        const uint32_t vertex = shape.indices[first + std::min(corner, size - 1)];
                        all.corners.back()[corner] = shape.positions[vertex];
                        all.firstUses.back() |= seen[vertex] ? 0U : 1U << corner;
                        seen[vertex] = true;
                    }
                }
            }
            all.tree = BoxTree(all.corners.size(), [&](size_t element) {
                const auto& [a, b, c] = all.corners[element];
                return boxAround({a, b, c});
            });
            return all;
        });
    }
};

struct Copy {
    PrimitiveSet* body;
    Mat4 world;
    Box bounds;
    /// How far floats may have moved its vertices.
    double noise;
    /// Along the axis that it stretches most.
    double scale;
};

/// Looks for what lies near the copies of one body, and narrows its step to suit.
class Neighbourhood {
public:
    explicit Neighbourhood(PrimitiveSet& body) : body_(body) {}

    bool isSettled() const { return body_.step == 0; }
    /// Wider gaps than this ask for no finer step.
    double reach() const { return stepsInGap * body_.step * body_.scale; }

    /// Between the layers of the body itself, from some of its elements.
    void lookWithin(const Copy& copy, std::span<const size_t> elements) {
        const CopyInWorld self(copy);
        for (const size_t element : elements)
            measureGaps(self.corners(element), self, copy.noise);
    }

    void lookBetween(const Copy& own, const Copy& other) {
        const bool canShare = other.body->isRounded && own.world == other.world;
        const double noise = own.noise + other.noise;
        const std::array pair{CopyInWorld(own), CopyInWorld(other)};
        bool touches = canShare && body_.partners.contains(other.body->mesh);
        for (const int side : {0, 1}) {
            const CopyInWorld& from = pair[side];
            const CopyInWorld& to = pair[1 - side];
            visitNear(from, widened(to.copy.bounds, reach() + noise), [&](const Corners& corners, size_t element) {
                measureGaps(corners, to, noise);
                for (unsigned corner = 0; corner < 3 && !touches; ++corner)
                    if (const Vec3& point = corners[corner]; (from.elements.firstUses[element] >> corner & 1U) != 0)
                        visitNear(to, widened({point, point}, noise), [&](const Corners& near, size_t /*element*/) {
                            touches = touches || liesOnEdge(point, near, noise);
                        });
                if (touches && !canShare)
                    body_.step = 0;
            });
        }
        if (touches && canShare)
            body_.partners.insert(other.body->mesh);
    }

    /// Where looking takes too long, staying exact is the safe answer.
    void spend() {
        constexpr size_t looksForBody = 1'000'000;
        constexpr size_t looksForElement = 2000;
        if (++looks_ > looksForBody && looks_ > looksForElement * body_.elements().corners.size())
            body_.step = 0;
    }

private:
    struct CopyInWorld {
        explicit CopyInWorld(const Copy& of)
            : copy(of), elements(of.body->elements()), inverse(glm::inverse(of.world)) {}

        Corners corners(size_t element) const {
            const auto& [a, b, c] = elements.corners[element];
            return {transformPoint(copy.world, a), transformPoint(copy.world, b), transformPoint(copy.world, c)};
        }

        const Copy& copy;
        const Elements& elements;
        Mat4 inverse;
    };

    template <class Visit>
    void visitNear(const CopyInWorld& placed, const Box& region, const Visit& visit) {
        if (!overlap(region, placed.copy.bounds))
            return;
        const Box local = transformBox(placed.inverse, region);
        placed.elements.tree.search([&](const Box& box) { return !isSettled() && overlap(box, local); },
                                    [&](size_t element) {
                                        spend();
                                        const auto& [a, b, c] = placed.elements.corners[element];
                                        if (overlap(boxAround({a, b, c}), local))
                                            visit(placed.corners(element), element);
                                    });
    }

    void measureGaps(const Corners& corners, const CopyInWorld& others, double noise) {
        const Vec3 centre = (corners[0] + corners[1] + corners[2]) / 3.0;
        if (body_.step * body_.scale > unseen / 2)
            visitNear(others, widened({centre, centre}, reach()), [&](const Corners& near, size_t /*element*/) {
                if (const double gap = gapBetween(corners, near); gap > std::max(unseen, noise / 4))
                    body_.step = std::min(body_.step, std::max(gap / stepsInGap, unseen / 2) / body_.scale);
            });
    }

    PrimitiveSet& body_;
    size_t looks_ = 0;
};

class ToleranceAnalysis {
public:
    ToleranceAnalysis(const Geometry& geometry, std::span<const NodeId> branches, const IsRounded& isRounded)
        : scene_(geometry.pose().scene()), tolerances_(scene_.meshes.size()) {
        std::vector<NodeId> roots = scene_.nodes.roots().toVector();
        roots.insert(roots.end(), branches.begin(), branches.end());
        for (const NodeId node : collectNodes(scene_.nodes, roots))
            if (const Drawn drawn = geometry.drawn(node); !drawn.parts.empty())
                for (PrimitiveSet* body : bodiesOf(scene_.nodes.mesh(node), drawn.parts, isRounded))
                    addCopies(*body, drawn);
        tree_ = BoxTree(copies_.size(), [&](size_t copy) { return copies_[copy].bounds; });
        parallelFor(bodies_.size(), 1, [&](size_t body) {
            if (bodies_[body].isRounded && !bodies_[body].copies.empty())
                examine(bodies_[body]);
        });
    }

    std::vector<Tolerance> result() && {
        DisjointSets grids(tolerances_.size());
        std::map<const Shape*, MeshId> users;
        for (const PrimitiveSet& body : bodies_) {
            if (!body.isRounded)
                continue;
            Box stored;
            for (const Part* part : body.parts) {
                stored.add(storedBounds(*part));
                grids.join(body.mesh.index, users.try_emplace(part->shape, body.mesh).first->second.index);
            }
            for (const MeshId partner : body.partners)
                grids.join(body.mesh.index, partner.index);
            // A skin may also scale.
            const double ratio = longestSide(body.bounds) > 0 ? longestSide(stored) / longestSide(body.bounds) : 0;
            Tolerance& own = tolerances_[body.mesh.index];
            own = joined(own, {stored, body.step * ratio});
        }
        for (uint32_t mesh = 0; mesh < tolerances_.size(); ++mesh)
            tolerances_[grids.find(mesh)] = joined(tolerances_[grids.find(mesh)], tolerances_[mesh]);
        for (uint32_t mesh = 0; mesh < tolerances_.size(); ++mesh)
            tolerances_[mesh] = tolerances_[grids.find(mesh)];
        return std::move(tolerances_);
    }

private:
    static Tolerance joined(Tolerance one, const Tolerance& other) {
        one.bounds.add(other.bounds);
        return {one.bounds, std::min(one.step, other.step), std::max(one.stretch, other.stretch)};
    }

    Box storedBounds(const Part& part) const {
        const Attributes& attributes = part.primitive->attributes;
        return findAttribute(attributes, "JOINTS_0")
                   ? boundsOf(readVec3(scene_, findAttribute(attributes, "POSITION")), Mat4(1))
                   : part.shape->bounds;
    }

    const std::vector<PrimitiveSet*>& bodiesOf(MeshId mesh, std::span<const Part> parts, const IsRounded& isRounded) {
        std::vector<PrimitiveSet*>& bodies = bodiesByParts_[parts.data()];
        for (const Part& part : bodies.empty() ? parts : std::span<const Part>()) {
            const bool rounded = isRounded(mesh, *part.primitive);
            const auto found = std::ranges::find(bodies, rounded, &PrimitiveSet::isRounded);
            PrimitiveSet& body = found != bodies.end() ? **found : *bodies.emplace_back(&bodies_.emplace_back());
            body.mesh = mesh;
            body.isRounded = rounded;
            body.parts.push_back(&part);
            body.bounds.add(part.shape->bounds);
        }
        return bodies;
    }

    void addCopies(PrimitiveSet& body, const Drawn& drawn) {
        const double farthest = glm::length(glm::max(glm::abs(body.bounds.min), glm::abs(body.bounds.max)));
        for (size_t copy = 0; copy < drawn.copies(); ++copy) {
            const Mat4 world = drawn.worldFromShape(copy);
            // A node that is scaled to nothing may grow in an animation, so the body stays exact if it has no other.
            if (!std::isnormal(glm::determinant(Mat3(world))))
                continue;
            const auto [least, most] =
                std::minmax({glm::length(world[0]), glm::length(world[1]), glm::length(world[2])});
            body.scale = std::max(body.scale, most);
            double& stretch = tolerances_[body.mesh.index].stretch;
            stretch = std::max(stretch, most / least);
            body.copies.push_back(copies_.size());
            copies_.push_back({&body, world, transformBox(world, body.bounds),
                               4e-7 * (farthest * most + glm::distance(world[3], drawn.world[3])), most});
        }
    }

    /// Sets the step from the body's own features, and returns the elements from which to look for its layers.
    static std::vector<size_t> measureFeatures(PrimitiveSet& body) {
        constexpr size_t samples = 10'000;
        const double finest = unseen / body.scale;
        body.step = longestSide(body.bounds) / stepsInBody;
        std::vector<size_t> elements;
        size_t count = 0;
        for (const Part* part : body.parts) {
            const Shape& shape = *part->shape;
            const Features features =
                featuresOf(shape.positions, shape.indices, static_cast<size_t>(shape.topology), finest);
            body.step = std::min({body.step, features.thinnestPiece / stepsInPiece, features.spacing / stepsInEdge,
                                  std::max(features.shortestEdge / stepsInEdge, finest / 2)});
            for (const uint32_t element : features.pieces)
                elements.push_back(count + element);
            count += shape.elementCount();
        }
        for (size_t element = 0; element < count; element += 1 + count / samples)
            elements.push_back(element);
        return elements;
    }

    void examine(PrimitiveSet& body) const {
        const std::vector<size_t> elements = measureFeatures(body);
        // A copy's scale may stretch the steps along a side that is short in the mesh's own space.
        for (const size_t own : body.copies)
            body.step = std::min(body.step, longestSide(copies_[own].bounds) / copies_[own].scale / stepsInBody);
        Neighbourhood around(body);
        if (body.step * body.scale > unseen / 2)
            around.lookWithin(copies_[body.copies.front()], elements);
        for (const size_t own : body.copies) {
            const Box near = widened(copies_[own].bounds, around.reach() + copies_[own].noise);
            tree_.search([&](const Box& box) { return !around.isSettled() && overlap(box, near); },
                         [&](size_t other) {
                             around.spend();
                             if (other != own && overlap(copies_[other].bounds, near))
                                 around.lookBetween(copies_[own], copies_[other]);
                         });
        }
    }

    const Scene& scene_;
    std::vector<Tolerance> tolerances_;
    std::deque<PrimitiveSet> bodies_;
    std::map<const Part*, std::vector<PrimitiveSet*>> bodiesByParts_;
    std::vector<Copy> copies_;
    BoxTree tree_;
};

} // namespace

double Tolerance::usualStep() const {
    return longestSide(bounds) / UINT16_MAX;
}

std::vector<Tolerance> tolerancesOf(const Geometry& geometry, std::span<const NodeId> branches,
                                    const IsRounded& isRounded) {
    return ToleranceAnalysis(geometry, branches, isRounded).result();
}

double TexelSizes::sideOf(ImageId image) {
    return sides_.get(image, [&]() -> double {
        constexpr PixelSize large{8192, 8192};
        PixelSize size = large;
        try {
            size = sizer_ ? sizer_(bytesOf(scene_, image)).value_or(large) : large;
        } catch (const Error&) {
            size = large; // Writing reports a missing image where that matters.
        }
        return std::max(size.width, size.height);
    });
}

double TexelSizes::stepFor(const Primitive& primitive, std::string_view semantic) {
    constexpr double stepsInTexel = 8;
    // Coordinates that no texture uses yet must suit an ordinary one.
    double texels = 1024;
    const auto add = [&](MaterialId id) {
        const Material& material = scene_.materials[id];
        const std::vector<const TextureUse*> uses = textureUsesOf(material);
        // The transforms of textures in carried extensions are not known.
        if (material.sourceTextures.size() > uses.size())
            texels = infinity;
        for (const TextureUse* use : uses) {
            const Texture& texture = scene_.textures[use->texture];
            for (const ImageId image : {texture.image, texture.webp, texture.ktx2})
                if (image && semantic == fmt::format("TEXCOORD_{}", use->set()))
                    texels = std::max(texels, sideOf(image) * std::max(std::abs(use->scale.x), std::abs(use->scale.y)));
        }
    };
    if (primitive.material)
        add(primitive.material);
    for (const VariantMapping& mapping : primitive.variants)
        add(mapping.material);
    return 1 / (stepsInTexel * texels);
}

} // namespace scene::compile
