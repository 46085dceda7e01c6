#include "libscene/ops/compile/quantize.h"

#include <algorithm>

namespace scene::compile {
namespace {

template <class Integer>
void store(Stream& stream, Component component, bool normalized) {
    constexpr float most = std::numeric_limits<Integer>::max();
    constexpr float least = std::is_signed_v<Integer> ? -most : 0;
    const Array<float> values = stream.floats();
    std::vector<Integer> integers(values.size());
    std::transform(values.begin(), values.end(), integers.begin(), [&](float value) {
        return static_cast<Integer>(std::lrint(std::clamp(normalized ? value * most : value, least, most)));
    });
    stream.layout = {stream.layout.type, component, normalized};
    stream.elements = Bytes::owning(std::move(integers));
}

bool isFraction(const Stream& stream) {
    const Array<float> values = stream.floats();
    return std::all_of(values.begin(), values.end(), [](float value) { return value >= 0 && value <= 1; });
}

} // namespace

Trs gridAround(const Box& bounds) {
    const Vec3 size = bounds.size();
    const double side = std::max({size.x, size.y, size.z});
    return {.translation = bounds.min, .scale = Vec3(side > 0 ? side / UINT16_MAX : 1)};
}

void quantize(VertexData& data, bool onGrid) {
    for (Stream& stream : data.streams) {
        const std::string& semantic = stream.semantic;
        if (stream.target || stream.layout.component != Component::f32)
            continue;
        if (semantic == "POSITION" && onGrid)
            store<uint16_t>(stream, Component::u16, false);
        else if (semantic == "NORMAL" || semantic == "TANGENT")
            store<int8_t>(stream, Component::i8, true);
        else if ((semantic.starts_with("TEXCOORD_") || semantic.starts_with("COLOR_")) && isFraction(stream))
            store<uint16_t>(stream, Component::u16, true);
    }
}

bool needsQuantization(const VertexData& data) {
    return std::any_of(data.streams.begin(), data.streams.end(), [](const Stream& stream) {
        return stream.isSpatial() && stream.layout.component != Component::f32;
    });
}

} // namespace scene::compile
