#include "formats/ifc/styles.h"

#include "formats/ifc/placement.h"
#include "formats/phong/exponent.h"

#include <algorithm>

namespace scene::ifc {
namespace {

Vec3 colourOf(const Value& rgb) {
    return {rgb[1].numberOr(0), rgb[2].numberOr(0), rgb[3].numberOr(0)};
}

void shade(Material& material, const Value& shading) {
    Vec3 colour = colourOf(shading[0]);
    const Value diffuse = shading[2];
    // Some programs write black for a diffuse colour that they do not use.
    if (const Vec3 stated = diffuse.is("IfcColourRgb") ? colourOf(diffuse) : colour * diffuse.numberOr(1);
        stated != Vec3(0))
        colour = stated;
    material.baseColor = Vec4(colour, 1 - shading[1].numberOr(0));
    if (const Value highlight = shading[7])
        material.roughness = highlight.is("IfcSpecularRoughness") ? std::clamp(highlight.number(), 0.0, 1.0)
                                                                  : roughnessFromExponent(highlight.number());
    if (shading[8].says("Physical") && !shading[6].is("IfcColourRgb"))
        material.metallic = std::clamp(shading[6].numberOr(0), 0.0, 1.0);
}

} // namespace

Styles::Styles(const StepFile& file, Omissions& omissions) : file_(file) {
    for (const Value& record : file.records())
        omissions.attempt(record, [&] {
            if (record.is("IfcStyledItem") && surfaceStyleIn(record))
                looks_.add(record[0], record);
            else if (record.is("IfcMaterialDefinitionRepresentation"))
                looks_.add(record[3], record[2]);
            else if (record.is("IfcIndexedColourMap"))
                colourMaps_.add(record[0], record);
            else if (record.is("IfcRelAssociatesMaterial") || record.is("IfcRelDefinesByType"))
                for (const Value related : record[4])
                    (record.is("IfcRelDefinesByType") ? types_ : looks_).add(related, record[5]);
        });
}

/// The first that can be reached through sets of materials and of styles.
Value Styles::surfaceStyleIn(const Value& value) const {
    if (value.is("IfcSurfaceStyle"))
        return value;
    if (value.is("IfcMaterial"))
        return surfaceStyleIn(value.follow(looks_[value]));
    if (value.is("IfcStyledItem"))
        return surfaceStyleIn(value[1]);
    if (value.type().empty() || value.isKindOf("IfcMaterial") || value.is("IfcStyledRepresentation") ||
        value.is("IfcPresentationStyleAssignment"))
        for (const Value member : value)
            if (const Value style = surfaceStyleIn(member))
                return style;
    return {};
}

Style Styles::of(const Value& record) const {
    const Value own = surfaceStyleIn(looks_[record]);
    return {(own ? own : surfaceStyleIn(looks_[types_[record]])).id()};
}

Material Styles::materialOf(const Style& style, Omissions& omissions) const {
    const Value record = file_.record(style.record);
    // The faces of real models often point either way.
    Material material{.name = record ? record[0].string() : "default",
                      .baseColor = {0.7, 0.7, 0.7, 1},
                      .metallic = 0,
                      .doubleSided = true};
    omissions.attempt(record, [&] {
        if (record.is("IfcIndexedColourMap"))
            material.baseColor = Vec4(coordinatesOf(record[2][0][style.colour]), record[1].numberOr(1));
        else
            for (const Value element : record[2])
                if (element.is("IfcSurfaceStyleShading") || element.is("IfcSurfaceStyleRendering"))
                    shade(material, element);
                else if (element.is("IfcSurfaceStyleWithTextures"))
                    omissions.add(element.type(), "textures are not read");
    });
    material.baseColor = glm::clamp(material.baseColor, 0.0, 1.0);
    material.alphaMode = material.baseColor.a < 1 ? AlphaMode::blend : AlphaMode::opaque;
    return material;
}

} // namespace scene::ifc
