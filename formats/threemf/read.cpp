#include "formats/conventions/axes.h"
#include "formats/conventions/place.h"
#include "formats/io/lines.h"
#include "formats/threemf/cut.h"
#include "formats/threemf/meshes.h"
#include "formats/threemf/project.h"
#include "formats/threemf/threemf.h"
#include "formats/threemf/xml.h"
#include "libscene/edit/affine.h"

#include <algorithm>
#include <deque>
#include <set>

namespace scene::threemf {
namespace {

struct Object;

/// A component, or an item of the build.
struct Use {
    const Object* object;
    Mat4 local{1};
    /// The name that a slicer gives this use, and whether it is printed.
    Volume volume;
};

struct Object {
    std::string name;
    MeshId mesh;
    bool solid = true;
    std::vector<Use> components;
    /// Itself and all below it. It stops growing past the limit.
    size_t nodeCount = 1;

    void add(Use use) {
        nodeCount = std::min(nodeCount + use.object->nodeCount, limits::copiedNodes + 1);
        components.push_back(std::move(use));
    }
};

/// The specification forbids reading a model without an extension that it requires.
void checkExtensions(pugi::xml_node model) {
    for (std::string_view prefixes = trimmed(model.attribute("requiredextensions").value()); !prefixes.empty();) {
        const std::string prefix(takeWord(prefixes));
        const std::string_view name = model.attribute(("xmlns:" + prefix).c_str()).as_string(prefix.c_str());
        const auto is = [&](std::string_view known) {
            return name == fmt::format("http://schemas.microsoft.com/3dmanufacturing/{}", known);
        };
        if (!is("core/2015/02") && !is("material/2015/02") && !is("production/2015/06") && !is("trianglesets/2021/07"))
            throw Error("it requires the 3MF extension '{:.200}', which is not supported; export it as plain meshes",
                        name);
    }
}

double unitsOf(pugi::xml_node model, double unstated) {
    const std::string_view unit = model.attribute("unit").value();
    if (unit.empty())
        return unstated;
    using Unit = std::pair<std::string_view, double>;
    for (const auto& [name, metres] : {Unit{"micron", 1e-6}, Unit{"millimeter", 1e-3}, Unit{"centimeter", 1e-2},
                                       Unit{"inch", 0.0254}, Unit{"foot", 0.3048}, Unit{"meter", 1}})
        if (unit == name)
            return metres;
    throw Error("unknown unit '{}'", unit);
}

std::string rootPartOf(const Package& package) {
    const Document relationships(package, "/_rels/.rels");
    for (const pugi::xml_node relationship : relationships.root())
        if (std::string_view(relationship.attribute("Type").value()).ends_with("/3dmodel"))
            return relationship.attribute("Target").value();
    throw Error("the package holds no 3D model");
}

/// The model part that a component or an item points into. Empty for its own.
std::string partOf(pugi::xml_node use) {
    return attributeNamed(use, "path").value();
}

class Reader {
public:
    Reader(const Bytes& bytes, Notes& notes) : package_(bytes), project_(package_), notes_(notes) {}

    Scene read(std::optional<double> unstatedUnits) {
        const std::string part = rootPartOf(package_);
        const Document document(package_, part);
        const pugi::xml_node model = document.root();
        checkExtensions(model);
        const double units = unitsOf(model, unstatedUnits.value_or(1e-3));

        // Only the root part may point into others.
        std::set<std::string> loaded{"", part};
        for (const pugi::xpath_node& use :
             model.select_nodes("*/*/*[local-name()='components']/* | *[local-name()='build']/*"))
            if (const std::string other = partOf(use.node()); loaded.insert(other).second) {
                const Document more(package_, other);
                checkExtensions(more.root());
                readObjects(more.root(), other, unitsOf(more.root(), units), {});
            }
        readObjects(model, part, units, project_);

        Object build;
        addUses(build, childNamed(model, "build"), part, {});
        if (build.nodeCount > limits::copiedNodes)
            throw Error(Code::pastLimit, "its components expand past the limit of {} nodes", limits::copiedNodes);
        addNodes(build);
        for (const MeshId mesh : uncut_)
            scene_.meshes.remove(mesh);
        return std::move(scene_);
    }

private:
    Mat4 transformOf(pugi::xml_node use) const {
        std::string_view text = use.attribute("transform").value();
        Mat4 matrix(1);
        if (text.empty())
            return matrix;
        for (int index = 0; index < 12; ++index)
            matrix[index / 3][index % 3] = takeNumber<double>(text, use);
        const Mat3 axes = yUpFrom('z');
        return translationMatrix(sceneFromModel_ * Vec3(matrix[3])) * Mat4(axes * Mat3(matrix) * glm::transpose(axes));
    }

    /// An object must be defined before its use, which rules out cycles.
    void addUses(Object& user, pugi::xml_node list, const std::string& part, const Settings& settings) const {
        for (const pugi::xml_node use : list) {
            const std::string other = partOf(use);
            const auto id = numberOf<uint32_t>(use, "objectid");
            const auto found = objects_.find({other.empty() ? part : other, id});
            if (found == objects_.end())
                throw Error("<{}> uses object {}, which is not defined before it", use.name(), id);
            const auto said = settings.parts.find(id);
            Volume volume = said == settings.parts.end() ? Volume() : said->second;
            volume.solid = volume.solid && use.attribute("printable").as_bool(true);
            user.add({&found->second, transformOf(use), std::move(volume)});
        }
    }

    /// The volumes that are not printed become children. So does a mesh that lies far out, to hold its offset.
    void addMesh(Object& object, MeshReader& meshes, pugi::xml_node resource, const Settings& settings) {
        const MeshReader::Result result = meshes.read(resource, settings.ranges);
        const auto addPiece = [&](MeshId mesh, const Volume& volume) {
            if (mesh)
                object.add({&pieces_.emplace_back(Object{.mesh = mesh}), translationMatrix(result.offset), volume});
        };
        if (result.offset == Vec3(0))
            object.mesh = result.rest;
        else
            addPiece(result.rest, {});
        for (size_t range = 0; range < result.ranges.size(); ++range)
            addPiece(result.ranges[range], settings.ranges[range].volume);
    }

    void readObjects(pugi::xml_node model, const std::string& part, double units, const Project& project) {
        sceneFromModel_ = yUpFrom('z') * units;
        Properties properties(scene_, package_, childNamed(model, "resources"), notes_);
        MeshReader meshes(scene_, properties, sceneFromModel_, notes_);
        for (const pugi::xml_node resource : childNamed(model, "resources")) {
            if (localName(resource.name()) != "object")
                continue;
            const auto id = numberOf<uint32_t>(resource, "id");
            const Settings& settings = project.of(id);
            Object object{.name = resource.attribute("name").as_string(settings.name.c_str()),
                          .solid = isSolid(resource)};
            addMesh(object, meshes, resource, settings);
            addUses(object, childNamed(resource, "components"), part, settings);
            cutNegativeVolumes(object);
            takeOwnMesh(object);
            objects_.emplace(std::pair(part, id), std::move(object));
        }
    }

    MeshId cutOf(MeshId mesh, std::span<const csg::Solid> cutters) {
        uncut_.insert(mesh);
        return cut(scene_, mesh, cutters);
    }

    /// Other objects may use a part too, so one that is cut becomes a copy.
    void cutNegativeVolumes(Object& object) {
        std::vector<csg::Solid> cutters;
        for (const Use& use : object.components)
            if (use.volume.negative && use.object->mesh)
                faceOutwards(cutters.emplace_back(transformed(solidOf(scene_, use.object->mesh), use.local)));
        if (object.mesh && !cutters.empty())
            object.mesh = cutOf(object.mesh, cutters);
        for (Use& use : object.components) {
            if (!use.object->components.empty() && (use.volume.negative || (use.volume.solid && !cutters.empty())))
                notes_.add(Code::leftOut, "object '{}': negative volumes are not cut among nested components",
                           object.name);
            const std::optional<Mat4> partFromObject = inverseOf(use.local);
            if (cutters.empty() || !use.volume.solid || !use.object->mesh || !partFromObject)
                continue;
            std::vector<csg::Solid> moved;
            for (const csg::Solid& cutter : cutters)
                moved.push_back(transformed(cutter, *partFromObject));
            Object& part = pieces_.emplace_back(*use.object);
            part.mesh = cutOf(part.mesh, moved);
            use.object = &part;
        }
    }

    /// An object cannot have both a mesh and components, so a nameless, unmoved first component stands for its mesh.
    static void takeOwnMesh(Object& object) {
        if (object.mesh || object.components.empty())
            return;
        const Use& first = object.components.front();
        if (first.object->name.empty() && first.object->components.empty() && first.local == Mat4(1) &&
            first.object->solid && first.volume.solid && first.volume.name.empty()) {
            object.mesh = first.object->mesh;
            object.components.erase(object.components.begin());
        }
    }

    void addNodes(const Object& build) {
        std::vector<std::pair<const Object*, NodeId>> parents{{&build, NodeId()}};
        for (size_t next = 0; next < parents.size(); ++next) {
            const auto [object, parent] = parents[next];
            for (const Use& use : object->components) {
                const NodeId node = addPlaced(scene_.nodes, parent,
                                              use.volume.name.empty() ? use.object->name : use.volume.name, use.local);
                if (!use.volume.solid || !use.object->solid)
                    scene_.nodes.editTraits(node).visible = false;
                scene_.nodes.setMesh(node, use.object->mesh);
                uncut_.erase(use.object->mesh);
                parents.emplace_back(use.object, node);
            }
        }
    }

    Package package_;
    Project project_;
    Notes& notes_;
    Scene scene_ = emptyScene();
    Mat3 sceneFromModel_{1};
    std::map<std::pair<std::string, uint32_t>, Object> objects_;
    /// Those that stand for a share of an object's triangles, or for a part that is cut.
    std::deque<Object> pieces_;
    /// The meshes of parts before their cuts, until a node uses them.
    std::set<MeshId> uncut_;
};

} // namespace

Scene read(const Bytes& bytes, const Path& /*path*/, const ReadOptions& options, Notes& notes) {
    if (options.up)
        notes.add(Code::noEffect, "3MF is always Z-up, so --input-up is ignored");
    return Reader(bytes, notes).read(options.units);
}

} // namespace scene::threemf
