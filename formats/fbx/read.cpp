#include "formats/conventions/input.h"
#include "formats/conventions/skin.h"
#include "formats/fbx/conversion.h"
#include "formats/fbx/fbx.h"

#include <algorithm>

namespace scene::fbx {
namespace {

Frame frameOf(const Object& settings, const Rig& rig) {
    Mat3 axes(0);
    int row = 0;
    for (const std::string name : {"CoordAxis", "UpAxis", "FrontAxis"}) {
        const double axis = settings.number(name, row);
        axes[axis == 2 ? 2 : int{axis == 1}][row++] = settings.number(name + "Sign", 1) < 0 ? -1 : 1;
    }
    if (glm::determinant(axes) == 0)
        throw Error("the file's up, front and right axes are not three different ones");
    const double units = checkedUnits(settings.number("UnitScaleFactor", 1) / 100);
    // Blender writes metres into a file in centimetres by scaling each root by 100.
    bool undone = true;
    for (size_t node = 0; undone && node < rig.size(); ++node)
        undone = rig.parent(node) || std::abs(std::abs(rig.atRest(node).own.scale.x) * units - 1) < 1e-5;
    return {axes, units, undone ? 1 : units};
}

void noteLosses(const Document& document, const std::vector<Take>& takes, Notes& notes) {
    const auto note = [&](std::string_view kind, const auto& applies, std::string_view text) {
        if (std::ranges::any_of(document.all(kind), applies))
            notes.add(Code::leftOut, "{}", text);
    };
    const auto always = [](const Object* /*object*/) { return true; };
    note(
        "Geometry", [](const Object* shape) { return !shape->is("Mesh") && !shape->is("Shape") && !shape->is("Line"); },
        "left out NURBS and patches; convert them to polygons before exporting");
    note("VertexCacheDeformer", always, "left out vertex caches");
    note("Audio", always, "left out audio clips");
    note(
        "Constraint", [](const Object* constraint) { return !constraint->is("Character"); },
        "left out constraints; bake the animation when exporting");
    note(
        "Model",
        [&](const Object* model) {
            return std::ranges::any_of(takes, [&](const Take& take) { return take.composesRotation(*model); }) &&
                   model->number("RotationOrder") != 0;
        },
        "layers of rotation are joined in XYZ order, also for nodes with another; merge the layers if these turn "
        "wrongly");
    note(
        "Geometry", [](const Object* mesh) { return mesh->record["Smoothness"].value().number() >= 2; },
        "subdivision surfaces are not smoothed; apply the subdivision before exporting");
    note(
        "Skin",
        [](const Object* skin) {
            const std::string_view type = skin->record["SkinningType"].value().text();
            return type == "DualQuaternion" || type == "Blend";
        },
        "skins with dual quaternions blend linearly, as all do in glTF");
    note(
        "AnimationCurveNode",
        [](const Object* curveNode) {
            return std::ranges::any_of(curveNode->targets,
                                       [](const Object::Link& target) {
                                           return target.object->is("Material") || target.object->is("Texture") ||
                                                  target.object->is("NodeAttribute");
                                       }) &&
                   std::ranges::any_of(curveNode->links, [](const Object::Link& curve) {
                       const std::vector<double> keys = curve.object->record["KeyValueFloat"].value().numbers();
                       return std::ranges::adjacent_find(keys, std::not_equal_to()) != keys.end();
                   });
        },
        "left out the animation of materials, lenses and lights");
}

} // namespace

Scene read(const Bytes& bytes, const Path& path, const ReadOptions& options, Notes& notes) {
    const Document document(withoutBom(asText(bytes)));
    const Rig rig(document);
    std::vector<Take> takes;
    for (const Object* stack : document.all("AnimationStack"))
        takes.emplace_back(document, *stack);
    noteLosses(document, takes, notes);
    noteOverruled(options, {.units = true, .up = true}, notes);

    const Locator locator(path, options.access);
    Conversion conversion{document, rig, takes, frameOf(document.settings(), rig), stemOf(path), locator, notes};
    convertHierarchy(conversion);
    convertMeshes(conversion);
    convertCamerasAndLights(conversion);
    convertTakes(conversion);
    carryMovedSkins(conversion);
    joinSkeletons(conversion.scene, conversion.stem);
    convertDetailLevels(conversion);
    return std::move(conversion.scene);
}

} // namespace scene::fbx
