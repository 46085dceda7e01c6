#include "formats/assimp/source.h"

#include <algorithm>

namespace scene::assimp {
namespace {

void readFrame(const fbx::Object& settings, Source& source) {
    Mat3 axes(0);
    int row = 0;
    for (const std::string name : {"CoordAxis", "UpAxis", "FrontAxis"}) {
        const double axis = settings.number(name, row);
        axes[axis == 2 ? 2 : int{axis == 1}][row++] = settings.number(name + "Sign", 1) < 0 ? -1 : 1;
    }
    if (glm::determinant(axes) == 0)
        throw Error("the file's up, front and right axes are not three different ones");
    source.axes = axes;
    source.units = settings.number("UnitScaleFactor", 1) / 100;
}

bool varies(const fbx::Record& array) {
    const std::vector<double> numbers = array.value().numbers();
    return std::ranges::adjacent_find(numbers, std::not_equal_to()) != numbers.end();
}

bool blinks(const fbx::Object* curveNode) {
    return std::ranges::count(curveNode->targets, "Visibility", &fbx::Object::Link::property) > 0 &&
           std::ranges::any_of(curveNode->links, [](const fbx::Object::Link& curve) {
               return varies(curve.object->record["KeyValueFloat"]);
           });
}

void noteLosses(const FbxScene& file, Notes& notes) {
    const auto note = [&](std::string_view kind, const auto& applies, std::string_view text) {
        if (std::ranges::any_of(file.document.all(kind), applies))
            notes.emplace_back(text);
    };
    note(
        "Geometry",
        [](const fbx::Object* shape) { return !shape->is("Mesh") && !shape->is("Shape") && !shape->is("Line"); },
        "left out NURBS and patches; convert them to polygons before exporting");
    const auto always = [](const fbx::Object* /*object*/) { return true; };
    note("VertexCacheDeformer", always, "left out vertex caches");
    note("Audio", always, "left out audio clips");
    note(
        "Constraint", [](const fbx::Object* constraint) { return !constraint->is("Character"); },
        "left out constraints; bake the animation when exporting");
    note(
        "Model",
        [&](const fbx::Object* model) {
            return model->number("RotationOrder") != 0 && std::ranges::any_of(file.takes, [&](const fbx::Take& take) {
                       return take.composesRotation(*model);
                   });
        },
        "layers of rotation are joined in XYZ order, also for nodes with another; merge the layers if these turn "
        "wrongly");
    note("AnimationCurveNode", blinks, "left out the animation of visibility");
    note(
        "Geometry", [](const fbx::Object* mesh) { return mesh->record["Smoothness"].value().number() >= 2; },
        "subdivision surfaces are not smoothed; apply the subdivision before exporting");
    note(
        "BlendShapeChannel",
        [](const fbx::Object* channel) {
            return channel->parts("Shape").size() == 1 && varies(channel->record["FullWeights"]);
        },
        "blend shapes move all their vertices in full, without the weights of single ones");
    note(
        "Skin",
        [](const fbx::Object* skin) {
            const std::string_view type = skin->record["SkinningType"].value().text();
            return type == "DualQuaternion" || type == "Blend";
        },
        "skins with dual quaternions blend linearly, as all do in glTF");
    note(
        "AnimationCurve",
        [](const fbx::Object* curve) {
            return !curve->record["Pre-Extrapolation"].name.empty() ||
                   !curve->record["Post-Extrapolation"].name.empty();
        },
        "curves that go on before or after their keys hold still there; bake the animation when exporting");
}

} // namespace

FbxScene::FbxScene(std::string_view file) : document(file), rig(document) {
    for (const fbx::Object* stack : document.all("AnimationStack"))
        takes.emplace_back(document, *stack);
    motions.resize(rig.size());
    for (size_t node = 0; node < rig.size(); ++node)
        for (const fbx::Take& take : takes)
            motions[node].push_back(rig.motionOf(node, take));
}

Source inspectFbx(const Bytes& bytes) {
    const std::string_view content = withoutBom(asText(bytes));
    Source source{.bytes = bytes.slice(bytes.size() - content.size(), content.size()),
                  .replacesRoot = true,
                  .fbx = std::make_unique<FbxScene>(content)};
    readFrame(source.fbx->document.settings(), source);
    noteLosses(*source.fbx, source.notes);
    return source;
}

} // namespace scene::assimp
