#include "formats/gltf/placeholders.h"

#include "libscene/core/gltf/schema.h"

namespace scene::gltf {
namespace {

constexpr std::string_view whitePixel =
    "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAAAAAA6fptVAAAACklEQVR4nGP4DwABAQEAsTj2FAAAAABJRU5ErkJggg==";

// Accessors without a view are all zeros.
constexpr const char* oneTime = R"({"componentType":5126,"count":1,"type":"SCALAR","min":[0],"max":[0]})";
constexpr const char* onePoint = R"({"componentType":5126,"count":1,"type":"VEC3","min":[0,0,0],"max":[0,0,0]})";
constexpr const char* oneByte = R"({"byteLength":1,"uri":"data:application/octet-stream;base64,AA=="})";

} // namespace

const std::string& Placeholders::text(Kind kind) {
    if (texts_[kind].empty())
        texts_[kind] = make(kind);
    return texts_[kind];
}

uint32_t Placeholders::append(Kind kind, std::string_view text) {
    appended_[kind].emplace_back(text);
    return counts_[kind]++;
}

std::string Placeholders::make(Kind kind) {
    switch (kind) {
        case Kind::mesh:
            return fmt::format(R"({{"primitives":[{{"attributes":{{"POSITION":{}}},"mode":0}}]}})",
                               append(Kind::accessor, onePoint));
        case Kind::animation: {
            const uint32_t times = append(Kind::accessor, oneTime);
            return fmt::format(R"({{"channels":[{{"sampler":0,"target":{{"path":"translation"}}}}],)"
                               R"("samplers":[{{"input":{},"output":{}}}]}})",
                               times, append(Kind::accessor, onePoint));
        }
        case Kind::skin: return fmt::format(R"({{"joints":[{}]}})", append(Kind::node, "{}"));
        case Kind::view:
            return fmt::format(R"({{"buffer":{},"byteLength":1}})",
                               counts_[Kind::buffer] > 0 ? 0 : append(Kind::buffer, oneByte));
        case Kind::image: return fmt::format(R"({{"uri":"data:image/png;base64,{}"}})", whitePixel);
        case Kind::accessor: return oneTime;
        default: return std::string(schemaOf(kind) ? schemaOf(kind)->placeholder : "{}");
    }
}

} // namespace scene::gltf
