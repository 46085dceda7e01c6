#pragma once

#include "formats/fbx/curve.h"
#include "formats/fbx/document.h"

#include <array>
#include <map>
#include <memory>
#include <optional>

namespace scene::fbx {

/// One animation: the values of properties over time, with its layers blended. The default changes nothing.
class Take {
public:
    Take() = default;
    /// From an AnimationStack. Throws Error if a curve is damaged.
    Take(const Document& document, const Object& stack);

    std::string name;
    /// The part that is played, in seconds.
    double start = 0;
    double stop = 0;

    bool drives(const Object& object, std::string_view property) const;
    /// Whether a layer joins the object's rotation as a whole. As Maya does, it takes the angles to be in XYZ order.
    bool composesRotation(const Object& object) const;
    /// A property of one number has it in x.
    Vec3 valueAt(const Object& object, std::string_view property, Vec3 atRest, double time) const;
    /// See `Curve::addSampleTimes`.
    void addSampleTimes(const Object& object, std::string_view property, bool everyFrame,
                        std::vector<double>& times) const;
    /// Every frame that is played.
    std::vector<double> frames() const;
    /// Those of `times` that are played, with the start and the stop, each once and in order.
    std::vector<double> played(std::vector<double> times) const;

private:
    /// How a layer's values join those below it.
    struct Layer {
        bool adds = false;
        /// Whether rotations join as a whole, and scales as factors. If not, they do so one number at a time.
        bool composesRotations = false;
        bool multipliesScales = false;
        /// In percent.
        double weight = 100;
        std::optional<Curve> weights;

        Vec3 join(const Vec3& below, const Vec3& own, std::string_view property, double time) const;
    };

    /// What one layer does to one property.
    struct Drive {
        std::array<std::optional<Curve>, 3> curves;
        /// For the parts that have no curve.
        std::array<std::optional<double>, 3> constants;
        std::shared_ptr<const Layer> layer;
    };

    static Layer readLayer(const Object& layer);
    static Drive readDrive(const Object& curveNode, std::string_view property);
    void findRange(const Object& stack);

    std::map<std::pair<const Object*, std::string_view>, std::vector<Drive>> drives_;
    double frame_ = 1;
};

} // namespace scene::fbx
