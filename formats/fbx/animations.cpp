#include "formats/conventions/keys.h"
#include "formats/fbx/conversion.h"

#include <algorithm>

namespace scene::fbx {
namespace {

/// Writes one take.
class Player {
public:
    Player(Conversion& conversion, size_t take)
        : conversion_(conversion), index_(take), take_(conversion.takes[take]), writer_(conversion.scene, take_.name) {}

    void run() {
        for (size_t node = 0; node < conversion_.rig.size(); ++node)
            addMotion(conversion_.placed[node], !conversion_.rig.parent(node));
        for (const Body& body : conversion_.bodies)
            addShapes(body);
        for (const Switch& each : conversion_.switches)
            addSwitch(each);
        for (const Tracker& tracker : conversion_.trackers)
            addAim(tracker);
        writer_.finish();
    }

private:
    std::vector<double> fromStart(std::vector<double> times) const {
        for (double& time : times)
            time -= take_.start;
        return times;
    }

    void addMotion(const Placed& placed, bool root) {
        const Motion& motion = placed.motions[index_];
        const auto add = [&](NodeId node, Trs (Placement::*part)() const, std::initializer_list<Property> properties) {
            std::vector<Trs> values;
            for (const Placement& placement : motion.placements)
                values.push_back(conversion_.frame.local((placement.*part)(), root));
            for (const Property property : properties)
                writer_.add(node, property, motion.times, values);
        };
        if (placed.outer) {
            add(placed.outer, &Placement::outer, {Property::translation, Property::scale});
            add(placed.node, &Placement::inner, {Property::rotation, Property::scale});
        } else {
            add(placed.node, &Placement::joined, {Property::translation, Property::rotation, Property::scale});
        }
    }

    void addShapes(const Body& body) {
        const std::vector<double> times = sampleTimes(body.shapes, take_);
        std::vector<double> weights;
        for (const double time : times)
            for (const Shape& shape : body.shapes)
                weights.push_back(shape.weightAt(take_, time));
        writer_.addWeights(body.node, fromStart(times), weights);
    }

    void addSwitch(const Switch& each) {
        const std::vector<double> times = each.shown.changesIn(take_);
        std::vector<double> states(times.size());
        std::ranges::transform(times, states.begin(), [&](double time) { return each.shown.at(take_, time); });
        writer_.addVisibility(each.node, fromStart(times), states);
    }

    void addAim(const Tracker& tracker) {
        const std::vector<double> times = take_.frames();
        std::vector<Trs> aims;
        for (const double time : times)
            aims.push_back(aimOf(conversion_, tracker.owner, take_, time));
        if (std::ranges::count(aims, aimOf(conversion_, tracker.owner, {}, 0)) < std::ssize(aims))
            writer_.add(tracker.node, Property::rotation, fromStart(times), aims);
    }

    Conversion& conversion_;
    size_t index_;
    const Take& take_;
    KeyWriter writer_;
};

} // namespace

void convertTakes(Conversion& conversion) {
    for (size_t take = 0; take < conversion.takes.size(); ++take)
        Player(conversion, take).run();
}

} // namespace scene::fbx
