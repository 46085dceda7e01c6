#pragma once

#include "formats/threemf/package.h"

// What slicers keep beside the model: names, and which volumes only steer the slicing.
namespace scene::threemf {

struct Volume {
    std::string name;
    /// False for modifiers, negative volumes, support blockers and support enforcers.
    bool solid = true;
    /// Whether it is cut out of its object's parts.
    bool negative = false;
};

/// Triangles of an object's mesh, `last` included.
struct Range {
    size_t first = 0;
    size_t last = 0;
    Volume volume;
};

/// Of one object.
struct Settings {
    std::string name;
    /// From PrusaSlicer: those that are not solid, in order.
    std::vector<Range> ranges;
    /// From Bambu Studio and OrcaSlicer: by the object id of a component.
    std::map<uint32_t, Volume> parts;
};

class Project {
public:
    Project() = default;
    explicit Project(const Package& package);

    const Settings& of(uint32_t object) const;

private:
    std::map<uint32_t, Settings> objects_;
};

/// False for an <object> of the type "other", or one that Cura takes as a modifier.
bool isSolid(pugi::xml_node object);

} // namespace scene::threemf
