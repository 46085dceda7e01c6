#pragma once

#include "formats/threemf/project.h"
#include "formats/threemf/properties.h"
#include "libscene/edit/build.h"

namespace scene::threemf {

/// Reads the meshes of one model part.
class MeshReader {
public:
    /// All must outlive this.
    MeshReader(Scene& scene, Properties& properties, const Mat3& sceneFromModel, Notes& notes)
        : scene_(scene), properties_(properties), sceneFromModel_(sceneFromModel), notes_(notes) {}

    /// A mesh without triangles is none.
    struct Result {
        std::vector<MeshId> ranges;
        /// The triangles that lie in no range.
        MeshId rest;
        /// What was taken off the positions, if they lie far out.
        Vec3 offset{0};
    };
    Result read(pugi::xml_node object, std::span<const Range> ranges);

private:
    /// Triangles with three vertices each, by their material.
    using Batches = std::map<MaterialId, Vertices>;

    MeshId store(const Batches& batches, std::string name);

    Scene& scene_;
    Properties& properties_;
    Mat3 sceneFromModel_;
    Notes& notes_;
};

} // namespace scene::threemf
