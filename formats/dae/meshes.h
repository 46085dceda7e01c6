#pragma once

#include "formats/dae/controller.h"
#include "formats/dae/materials.h"
#include "formats/dae/motion.h"

namespace scene::dae {

/// A chain's primitives, still without materials, in the scene's space.
struct Shape {
    Element geometry;
    /// Of the parts, only their symbols and their sets are kept.
    std::vector<Part> parts;
    std::vector<Primitive> primitives;
    /// What was taken off the positions, if they lie far out.
    Vec3 offset{0};

    Weights weights;
    std::vector<std::string> targetNames;
    /// With its matrices in the scene's space, and without its weights.
    std::optional<Binding> binding;
    /// Whether some vertices stay with the bind shape, by way of the joint after the last.
    bool staysPartly = false;
};

class Meshes {
public:
    /// Reads all that `instances` draw. The first four must outlive this.
    Meshes(const Document& document, Scene& scene, const Locator& locator, Notes& notes,
           std::span<const Element> instances);

    const Shape& shapeOf(Element instance) const { return *shapeOfInstance_.at(instance); }
    /// One mesh for all of `instances`, shared by those with the same shapes and materials.
    MeshId meshOf(std::span<const Element> instances);

private:
    Scene& scene_;
    Materials materials_;
    /// By the heads of their chains.
    std::map<Element, Shape> shapes_;
    std::map<Element, const Shape*> shapeOfInstance_;
    std::map<std::vector<std::pair<const Shape*, std::vector<MaterialId>>>, MeshId> meshes_;
};

} // namespace scene::dae
