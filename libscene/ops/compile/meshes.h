#pragma once

#include "libscene/ops/compile/catalog.h"
#include "libscene/ops/compile/flatten.h"
#include "libscene/ops/compile/merge.h"

namespace scene::compile {

/// Takes orders for merged meshes, and then makes them all at once. Equal orders share their mesh or their vertices.
class MeshMaker {
public:
    struct Ticket {
        size_t mesh = 0;
        /// The transform that the mesh must be drawn with, to keep floats small.
        Trs placement;
    };

    MeshMaker(Scene& scene, Catalog& catalog) : scene_(scene), catalog_(catalog) {}

    /// One mesh that draws all of `uses`, which draw something. It takes the name and all else from the mesh `like`, if
    /// there is one. One use that is not moved needs no placement.
    Ticket order(std::span<const Use> uses, MeshId like);

    /// Adds the meshes to the scene, on all cores, and returns them by `Ticket::mesh`. It uses up the catalog's
    /// geometries.
    std::vector<MeshId> make();

private:
    /// The vertices of one primitive.
    struct Job {
        std::vector<Placed> pieces;
    };
    struct Recipe {
        MeshId like;
        /// Each is a batch, and the job that makes its geometry.
        std::vector<std::pair<size_t, size_t>> primitives;
        bool operator<(const Recipe& other) const {
            return std::tie(like, primitives) < std::tie(other.like, other.primitives);
        }
    };

    std::span<const Piece> piecesOf(const Use& use) const { return catalog_.models[catalog_.modelOf(use.mesh)].pieces; }
    Box boundsOf(std::span<const Use> uses) const;
    size_t addJob(Job job);
    std::vector<VertexData> runJobs();

    Scene& scene_;
    Catalog& catalog_;
    std::vector<Job> jobs_;
    std::unordered_map<uint64_t, size_t> jobByHash_;
    std::map<Recipe, size_t> recipes_;
};

/// Where to measure `bounds` from so that floats keep their precision: the origin, unless that is far away.
Vec3 pivotFor(const Box& bounds);

} // namespace scene::compile
