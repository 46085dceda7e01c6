#include "formats/ops/render/framings.h"

#include "libscene/base/json.h"
#include "libscene/base/json_writer.h"

namespace scene::render {
namespace {

constexpr int version = 1;

template <class Vector>
Vector vectorOf(const Json& numbers) {
    Vector vector;
    if (numbers.size() != static_cast<size_t>(Vector::length()))
        throw Error("its framing is corrupt; --update writes it again");
    int axis = 0;
    for (const Json& number : numbers)
        vector[axis++] = number.number();
    return vector;
}

} // namespace

std::string framingKey(size_t input, std::string_view side) {
    return fmt::format("{}/{}", input, side);
}

std::string toJson(const Framings& framings) {
    std::string text;
    JsonWriter json(text);
    json.beginObject().member("version", version).key("framings").beginObject();
    for (const auto& [key, framing] : framings) {
        const View& view = framing.view;
        json.key(key).beginObject().member("options", framing.options);
        json.member("min", framing.bounds.min).member("max", framing.bounds.max);
        json.member("right", Vec3(view.worldFromEye[0])).member("up", view.up()).member("forward", view.forward());
        json.member("eye", view.eye()).member("halfExtent", view.halfExtent).endObject();
    }
    json.endObject().endObject();
    return text;
}

Framings parseFramings(std::string_view text) {
    JsonParser parser;
    const Json& json = parser.parse(text);
    if (json["version"].number() > version)
        throw Error("its framing is from a later release; upgrade, or let --update write it again");
    Framings framings;
    for (const Json& kept : json["framings"]) {
        const auto vector = [&](std::string_view key) { return vectorOf<Vec3>(kept[key]); };
        const View view{.worldFromEye = Mat4(Vec4(vector("right"), 0), Vec4(vector("up"), 0),
                                             Vec4(-vector("forward"), 0), Vec4(vector("eye"), 1)),
                        .halfExtent = vectorOf<Vec2>(kept["halfExtent"])};
        const Mat3 skew = glm::transpose(Mat3(view.worldFromEye)) * Mat3(view.worldFromEye) - Mat3(1);
        if (!(glm::length(skew[0]) + glm::length(skew[1]) + glm::length(skew[2]) < 1e-6 && view.halfExtent.x > 0 &&
              view.halfExtent.y > 0))
            throw Error("its framing is corrupt; --update writes it again");
        framings[std::string(kept.key())] = {
            {vector("min"), vector("max")}, view, std::string(kept["options"].string())};
    }
    return framings;
}

} // namespace scene::render
