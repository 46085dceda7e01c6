#include "libscene/core/mesh.h"

namespace scene {

AccessorId findAttribute(const Attributes& attributes, std::string_view semantic) {
    for (const Attribute& attribute : attributes)
        if (attribute.semantic == semantic)
            return attribute.accessor;
    return {};
}

void setAttribute(Attributes& attributes, std::string_view semantic, AccessorId accessor) {
    if (!findAttribute(attributes, semantic))
        attributes.push_back({std::string(semantic), accessor});
    for (Attribute& attribute : attributes)
        if (attribute.semantic == semantic)
            attribute.accessor = accessor;
    std::erase_if(attributes, [](const Attribute& attribute) { return !attribute.accessor; });
}

} // namespace scene
