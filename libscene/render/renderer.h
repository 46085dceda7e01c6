#pragma once

#include "libscene/render/camera.h"

#include <memory>

// Pictures of a scene, made on all cores without a display or a GPU. They do not depend on the number of threads.
namespace scene {

/// The light that arrives from far away. One can serve many renderers at once.
class Environment;

/// Four white soft boxes in a grey room, placed around the camera so that every view is well lit. It is a formula, and
/// costs nothing to make.
std::shared_ptr<const Environment> studioEnvironment();

/// Prefilters `panorama` for each roughness, on all cores. It is equirectangular, in rows from straight up: its middle
/// lies towards +X, and +Z is to the right of that.
std::shared_ptr<const Environment> panoramaEnvironment(const HdrPicture& panorama);

/// What a picture shows.
enum class Pass : uint8_t {
    color,
    /// Grey, from 255 at the nearest pixel to 1 at the farthest, linear in the distance ahead.
    depth,
    /// The world's x, y and z of the shading normal, each from -1 at 0 to 1 at 255.
    normal,
    /// Each node in its `idColor`.
    id,
    /// The edges of the visible triangles, on plain grey.
    wireframe
};

enum class ToneMap : uint8_t { neutral, none };

inline constexpr uint32_t mostSamples = 64;

struct RenderOptions {
    Pass pass = Pass::color;
    /// Visibility samples in each pixel, up to `mostSamples`. Depth, normals and ids are never blended, and take one.
    uint32_t samples = 4;
    /// Linear RGB and alpha. By default a pale blue-grey, or black behind depth, normals and ids.
    std::optional<Vec4> background;
    /// Null for none.
    std::shared_ptr<const Environment> environment = studioEnvironment();
    bool sceneLights = true;
    /// Multiplies all light. By default it is 1, and the scene's lights are dimmed if they would leave nothing but
    /// white.
    std::optional<double> exposure;
    ToneMap toneMap = ToneMap::neutral;
    bool shadows = false;
    bool ambientOcclusion = false;
    /// Shows the shadows that would fall on a floor under the scene, and not the floor.
    bool ground = false;
    VariantId variant;
};

/// What to draw, and from where.
struct Shot {
    /// With `Detail::shading`.
    const Geometry& geometry;
    /// Independent branches.
    std::span<const NodeId> branches;
    Display display;
    View view;
    /// The height of the ground. By default, that of the lowest point drawn.
    std::optional<double> groundHeight;
};

/// Branches that hold no geometry are not counted.
struct DrawStats {
    /// Nodes that drew something.
    size_t drawnNodes = 0;
    /// What was drawn, counting each copy, whether or not it ended up hidden behind something else.
    size_t primitives = 0;
    size_t triangles = 0;
    size_t lines = 0;
    size_t points = 0;
    /// Branches wholly outside the view, the nodes in them, and further primitives outside it.
    size_t culledBranches = 0;
    size_t culledNodes = 0;
    size_t culledPrimitives = 0;
    /// Pixels in which some of the scene shows. Zero means that the picture is blank.
    size_t coveredPixels = 0;
};

struct Rendering {
    Picture picture;
    DrawStats stats;
    /// For the depth pass: the metres ahead that 255 and 1 stand for.
    Vec2 depthRange{0};
    /// For the id pass: the nodes that show, by index.
    std::vector<NodeId> nodes;
};

/// Never black, and different for each of the first 16,777,215 nodes: (index + 1) * 0x9E3779, modulo 2^24, as 0xRRGGBB.
Pixel idColor(NodeId node);

/// Draws pictures of one scene. Textures are decoded when first in view, and kept for later pictures.
class Renderer {
public:
    /// `scene` must outlive this, unchanged. Throws Error if an option is out of range.
    Renderer(const Scene& scene, ImageDecoder decoder, RenderOptions options = {});
    Renderer(const Renderer&) = delete;
    Renderer& operator=(const Renderer&) = delete;
    ~Renderer();

    /// Throws Error, naming the place, on corrupt geometry and on a missing or corrupt image.
    Rendering draw(const Shot& shot);

    /// What the pictures so far do not show as specified, each named once.
    const Notes& notes() const;
    /// Whether they lack a texture that could not be decoded, such as KTX2 without a fallback.
    bool lacksTextures() const;

private:
    class State;
    std::unique_ptr<State> state_;
};

} // namespace scene
