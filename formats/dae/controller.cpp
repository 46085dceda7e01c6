#include "formats/dae/controller.h"

#include <algorithm>

namespace scene::dae {
namespace {

void readWeights(const Document& document, Element skin, size_t vertexCount, Binding& binding) {
    const std::string name = nameOf(skin.parent());
    const Element list = skin.child("vertex_weights");
    const std::vector<uint32_t> counts = document.indices(list.child("vcount"));
    if (list && counts.size() < vertexCount)
        throw document.error(list, "the skin '{}' has weights for only {} of {} vertices", name, counts.size(),
                             vertexCount);
    const std::vector<uint32_t> indices = document.indices(list.child("v"));
    const Source<double> weights = document.numberSource(inputOf(list, "WEIGHT"));
    const size_t jointOffset = inputOf(list, "JOINT").attribute("offset").as_uint();
    const size_t weightOffset = inputOf(list, "WEIGHT").attribute("offset").as_uint();
    const size_t stride = std::max(jointOffset, weightOffset) + 1;
    const auto checked = [&](uint32_t index, std::string_view what, size_t count) {
        if (index >= count)
            throw document.error(list, "the skin '{}' uses {} {}, but there are only {}", name, what, index, count);
        return index;
    };
    size_t next = 0;
    for (uint32_t vertex = 0; vertex < counts.size(); ++vertex)
        for (uint32_t rank = 0; rank < counts[vertex]; ++rank, next += stride) {
            if (next + stride > indices.size())
                throw document.error(list, "the skin '{}' asks for more than the {} indices in <v>", name,
                                     indices.size());
            const uint32_t joint = indices[next + jointOffset];
            const double weight =
                weights.size() == 0 ? 1 : *weights[checked(indices[next + weightOffset], "weight", weights.size())];
            binding.jointWeights.push_back(
                {vertex,
                 static_cast<uint16_t>(joint == UINT32_MAX ? binding.joints.size()
                                                           : checked(joint, "joint", binding.joints.size())),
                 static_cast<float>(weight)});
        }
}

} // namespace

Binding::Binding(const Document& document, Element skin, size_t vertexCount) {
    if (const std::vector<double> numbers = document.numbers(skin.child("bind_shape_matrix")); numbers.size() >= 16)
        bindShape = matrixOf(numbers.data());
    const Element names = inputOf(skin.child("joints"), "JOINT");
    joints = document.nameSource(names).values;
    byId = names && document.sourceOf(names).child("IDREF_array");
    const Element input = inputOf(skin.child("joints"), "INV_BIND_MATRIX");
    const std::vector<double> matrices = document.numberSource(input).values;
    if (input)
        joints.resize(std::min(joints.size(), matrices.size() / 16));
    if (joints.size() >= UINT16_MAX)
        throw document.error(skin, "the skin '{}' has more joints than glTF can index", nameOf(skin.parent()));
    for (size_t joint = 0; joint < joints.size(); ++joint)
        inverseBinds.push_back(input ? matrixOf(&matrices[16 * joint]) : Mat4(1));
    readWeights(document, skin, vertexCount, *this);
}

Chain::Chain(const Document& document, Element instance)
    : head(document.follow(instance, "url", is(instance, "instance_geometry") ? "geometry" : "controller")) {
    for (geometry = head; is(geometry, "controller");) {
        const Element step = geometry.child("skin") ? geometry.child("skin") : geometry.child("morph");
        if (!step || morph || (skin && is(step, "skin")))
            throw document.error(head, "the controller '{}' is not a skin, a morph, or a skin of a morph",
                                 nameOf(head));
        (is(step, "skin") ? skin : morph) = step;
        const Element next = document.find(attributeOf(step, "source"), "controller");
        geometry = next && next != geometry ? next : document.follow(step, "source", "geometry");
    }
}

} // namespace scene::dae
