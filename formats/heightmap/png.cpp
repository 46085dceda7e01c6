#include "formats/heightmap/readers.h"

#include <spng.h>

namespace scene::heightmap {
namespace {

void check(int result) {
    if (result != SPNG_OK)
        throw Error("not a readable PNG: {}", spng_strerror(result));
}

template <class Sample>
std::vector<Sample> decode(spng_ctx* context, size_t count) {
    std::vector<Sample> samples(count);
    check(spng_decode_image(context, samples.data(), count * sizeof(Sample), SPNG_FMT_PNG, 0));
    return samples;
}

} // namespace

HeightGrid readPng(const Source& source, const ReadOptions& options, Notes& notes) {
    const auto file = openFile(source.file);
    const std::unique_ptr<spng_ctx, void (*)(spng_ctx*)> context(spng_ctx_new(0), spng_ctx_free);
    check(spng_set_png_file(context.get(), file.get()));
    spng_ihdr header{};
    check(spng_get_ihdr(context.get(), &header));
    if (header.color_type != SPNG_COLOR_TYPE_GRAYSCALE || header.bit_depth < 8)
        throw Error("a PNG of heights must be 16-bit or 8-bit grey, without colour or alpha");
    if (!options.cellSize || !options.heightScale)
        throw Error("a PNG of heights needs --cell-size (metres between pixels) and --height-scale (metres for each "
                    "step of grey)");
    checkSize(header.width, header.height, source.file);

    HeightGrid grid{.heights = {header.width, header.height}, .georeferenced = false};
    const size_t count = grid.heights.columns * grid.heights.rows;
    if (spng_trns transparent{}; spng_get_trns(context.get(), &transparent) == SPNG_OK)
        grid.heights.noData = transparent.gray;
    if (header.bit_depth == 16) {
        grid.heights.values = Array<uint16_t>::owning(decode<uint16_t>(context.get(), count));
    } else {
        const std::vector<uint8_t> steps = decode<uint8_t>(context.get(), count);
        grid.heights.values = Array<uint16_t>::owning(std::vector<uint16_t>(steps.begin(), steps.end()));
        notes.emplace_back("the PNG has 8 bits, so its heights come in only 256 steps");
    }
    return grid;
}

} // namespace scene::heightmap
