#include "libscene/query/pairing.h"

#include "libscene/base/hash.h"
#include "libscene/query/collect.h"

#include <algorithm>

namespace scene {
namespace {

template <class T>
uint64_t hashValue(const T& value, uint64_t seed) {
    return hashBytes(std::as_bytes(std::span(&value, 1)), seed);
}

std::vector<uint32_t> rowsOf(std::span<const NodeId> nodes) {
    std::vector<uint32_t> rows(nodes.size());
    std::ranges::transform(nodes, rows.begin(), &NodeId::index);
    return rows;
}

/// The children, then the detail levels.
std::vector<uint32_t> rowsBelow(const Nodes& nodes, uint32_t row) {
    std::vector<NodeId> below = nodes.children(NodeId(row)).toVector();
    std::ranges::copy(nodes.traits(NodeId(row)).levels, std::back_inserter(below));
    return rowsOf(below);
}

/// Coarse enough that rounding a transform to floats seldom changes it.
Mat4 roughly(Mat4 matrix) {
    for (int axis = 0; axis < 3; ++axis)
        matrix[axis] = glm::floor(matrix[axis] * 1024.0 + 0.37);
    matrix[3] = Vec4f(matrix[3]);
    return matrix;
}

/// Hashes of a whole branch without its names, whatever the order of children.
struct Outline {
    /// With the roles.
    uint64_t exact = 0;
    uint64_t rough = 0;
};

/// By node index.
std::vector<Outline> shapesOf(const Version& version, std::span<const uint32_t> parentsFirst) {
    const Nodes& nodes = version.scene.nodes;
    std::vector<Outline> shapes(nodes.size());
    std::for_each(parentsFirst.rbegin(), parentsFirst.rend(), [&](uint32_t row) {
        Outline sum{version.contents[row] + version.roles[row], version.contents[row]};
        for (const NodeId child : nodes.children(NodeId(row))) {
            sum.exact += shapes[child.index].exact;
            sum.rough += shapes[child.index].rough;
        }
        const Mat4 local = nodes.local(NodeId(row)).matrix() + Mat4(0); // Adding drops the sign of -0.
        shapes[row] = {hashValue(local, sum.exact), hashValue(roughly(local), sum.rough)};
    });
    return shapes;
}

/// What two nodes must share, from the surest sign to the weakest.
enum class Likeness : uint8_t { twin, nameAndShape, nameAndContent, name, shape, nameless };

class NodePairer {
public:
    explicit NodePairer(const std::array<Version, 2>& versions)
        : versions_(versions), pairing_(versions[0].scene.nodes.size(), versions[1].scene.nodes.size()) {
        for (size_t side = 0; side < 2; ++side) {
            const std::vector<NodeId> tops = allHierarchies(versions[side].scene);
            tops_[side] = rowsOf(tops);
            all_[side] = rowsOf(collectNodes(versions[side].scene.nodes, tops));
            shapes_[side] = shapesOf(versions[side], all_[side]);
        }
    }

    Pairing run() && {
        pairDownFrom(tops_, Likeness::shape);
        // What is left has another parent, or has changed and has no name to tell.
        for (const Likeness likeness :
             {Likeness::twin, Likeness::nameAndShape, Likeness::nameAndContent, Likeness::name})
            pairBelow(pairBy(all_, likeness), Likeness::shape);
        std::vector<uint32_t> paired = all_[0];
        std::erase_if(paired, [&](uint32_t row) { return pairing_.partner(0, row) == Pairing::none; });
        pairDownFrom(tops_, Likeness::nameless);
        pairBelow(std::move(paired), Likeness::nameless);
        return std::move(pairing_);
    }

private:
    std::optional<uint64_t> keyOf(Likeness likeness, size_t side, uint32_t row) const {
        const std::string& name = versions_.at(side).scene.nodes.name(NodeId(row));
        switch (likeness) {
            case Likeness::twin: return hashBytes(asBytes(name), shapes_.at(side)[row].exact);
            case Likeness::nameAndShape: return hashBytes(asBytes(name), shapes_.at(side)[row].rough);
            case Likeness::nameAndContent: return hashBytes(asBytes(name), versions_.at(side).contents[row]);
            case Likeness::name: return name.empty() ? std::nullopt : std::optional(hashBytes(asBytes(name)));
            case Likeness::shape: return shapes_.at(side)[row].rough;
            default: return name.empty() ? std::optional<uint64_t>(0) : std::nullopt;
        }
    }

    std::vector<uint32_t> pairBy(const Pairing::Rows& rows, Likeness likeness) {
        return pairing_.pairBy(rows, [&](size_t side, uint32_t row) { return keyOf(likeness, side, row); });
    }

    void pairSiblings(const Pairing::Rows& siblings, Likeness weakest, std::vector<uint32_t>& paired) {
        for (int likeness = 0; likeness <= static_cast<int>(weakest); ++likeness)
            std::ranges::copy(pairBy(siblings, static_cast<Likeness>(likeness)), std::back_inserter(paired));
    }

    void pairDownFrom(const Pairing::Rows& siblings, Likeness weakest) {
        std::vector<uint32_t> paired;
        pairSiblings(siblings, weakest, paired);
        pairBelow(std::move(paired), weakest);
    }

    void pairBelow(std::vector<uint32_t> pending, Likeness weakest) {
        while (!pending.empty()) {
            const uint32_t row = pending.back();
            pending.pop_back();
            pairSiblings({rowsBelow(versions_[0].scene.nodes, row),
                          rowsBelow(versions_[1].scene.nodes, pairing_.partner(0, row))},
                         weakest, pending);
        }
    }

    const std::array<Version, 2>& versions_;
    Pairing pairing_;
    Pairing::Rows tops_;
    Pairing::Rows all_;
    std::array<std::vector<Outline>, 2> shapes_;
};

} // namespace

Pairing::Pairing(size_t firstCount, size_t secondCount)
    : partners_{std::vector(firstCount, none), std::vector(secondCount, none)} {}

std::vector<uint32_t> Pairing::pairBy(const Rows& rows, const Key& key) {
    std::array<std::vector<std::pair<uint64_t, uint32_t>>, 2> keyed;
    for (size_t side = 0; side < 2; ++side) {
        for (const uint32_t row : rows[side])
            if (const std::optional<uint64_t> value = partners_[side][row] == none ? key(side, row) : std::nullopt)
                keyed[side].emplace_back(*value, row);
        std::ranges::stable_sort(keyed[side], {}, &std::pair<uint64_t, uint32_t>::first);
    }

    std::vector<uint32_t> paired;
    auto other = keyed[1].begin();
    for (const auto& [value, row] : keyed[0]) {
        while (other != keyed[1].end() && other->first < value)
            ++other;
        if (other == keyed[1].end() || other->first != value)
            continue;
        partners_[0][row] = other->second;
        partners_[1][other++->second] = row;
        paired.push_back(row);
    }
    return paired;
}

Pairing pairNodes(const std::array<Version, 2>& versions) {
    return NodePairer(versions).run();
}

} // namespace scene
