#include "formats/common/axes.h"
#include "formats/common/place.h"
#include "formats/threemf/meshes.h"
#include "formats/threemf/threemf.h"

#include <algorithm>
#include <array>
#include <set>

namespace scene::threemf {
namespace {

struct Object;

/// A component, or an item of the build.
struct Use {
    const Object* object;
    Mat4 local;
};

struct Object {
    std::string name;
    MeshId mesh;
    std::vector<Use> components;
    /// Itself and all below it. It stops growing past the limit.
    size_t nodeCount = 1;
};

/// A part's XML, parsed where it lies.
class Document {
public:
    Document(const Package& package, std::string_view name) : text_(package.part(name)) {
        if (const pugi::xml_parse_result parsed = xml_.load_buffer_inplace(text_.data(), text_.size()); !parsed)
            throw Error("{}, byte {}: broken XML: {}", name, parsed.offset, parsed.description());
    }
    pugi::xml_node root() const { return xml_.document_element(); }

private:
    std::string text_;
    pugi::xml_document xml_;
};

double metresIn(std::string_view unit) {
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
    return use.find_attribute([](pugi::xml_attribute a) { return localName(a.name()) == "path"; }).value();
}

class Reader {
public:
    Reader(const Bytes& bytes, Notes& notes) : package_(bytes), notes_(notes) {}

    Scene read(std::optional<double> unstatedUnits) {
        const std::string part = rootPartOf(package_);
        const Document document(package_, part);
        const pugi::xml_node model = document.root();
        const pugi::xml_attribute unit = model.attribute("unit");
        sceneFromModel_ = yUpFrom('z') * (unit ? metresIn(unit.value()) : unstatedUnits.value_or(1e-3));

        // Only the root part may point into others.
        std::set<std::string> loaded{"", part};
        for (const pugi::xpath_node& use :
             model.select_nodes("*/*/*[local-name()='components']/* | *[local-name()='build']/*"))
            if (const std::string other = partOf(use.node()); loaded.insert(other).second)
                readObjects(Document(package_, other).root(), other);
        readObjects(model, part);

        Object build;
        addUses(build, childNamed(model, "build"), part);
        if (build.nodeCount > limits::copiedNodes)
            throw Error("its components expand past the limit of {} nodes", limits::copiedNodes);
        addNodes(build);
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
    void addUses(Object& user, pugi::xml_node list, const std::string& part) const {
        for (const pugi::xml_node use : list) {
            const std::string other = partOf(use);
            const auto id = numberOf<uint32_t>(use, "objectid");
            const auto found = objects_.find({other.empty() ? part : other, id});
            if (found == objects_.end())
                throw Error("<{}> uses object {}, which is not defined before it", use.name(), id);
            user.components.push_back({&found->second, transformOf(use)});
            user.nodeCount = std::min(user.nodeCount + found->second.nodeCount, limits::copiedNodes + 1);
        }
    }

    void readObjects(pugi::xml_node model, const std::string& part) {
        MeshReader meshes(scene_, package_, sceneFromModel_, notes_);
        for (const pugi::xml_node resource : childNamed(model, "resources")) {
            if (localName(resource.name()) != "object") {
                meshes.addResource(resource);
                continue;
            }
            Object object{resource.attribute("name").value(), meshes.addMesh(resource)};
            addUses(object, childNamed(resource, "components"), part);
            takeOwnMesh(object);
            objects_.emplace(std::pair(part, numberOf<uint32_t>(resource, "id")), std::move(object));
        }
    }

    /// An object cannot have both a mesh and components, so a nameless, unmoved first component stands for its mesh.
    static void takeOwnMesh(Object& object) {
        if (object.mesh || object.components.empty())
            return;
        const Use& first = object.components.front();
        if (first.object->name.empty() && first.object->components.empty() && first.local == Mat4(1)) {
            object.mesh = first.object->mesh;
            object.components.erase(object.components.begin());
        }
    }

    void addNodes(const Object& build) {
        std::vector<std::pair<const Object*, NodeId>> parents{{&build, NodeId()}};
        for (size_t next = 0; next < parents.size(); ++next) {
            const auto [object, parent] = parents[next];
            for (const Use& use : object->components) {
                const NodeId node = addPlaced(scene_.nodes, parent, use.object->name, use.local);
                scene_.nodes.setMesh(node, use.object->mesh);
                parents.emplace_back(use.object, node);
            }
        }
    }

    Package package_;
    Notes& notes_;
    Scene scene_ = emptyScene();
    Mat3 sceneFromModel_{1};
    std::map<std::pair<std::string, uint32_t>, Object> objects_;
};

} // namespace

Scene read(const Bytes& bytes, const Path& /*path*/, const ReadOptions& options, Notes& notes) {
    if (options.up)
        notes.emplace_back("3MF is always Z-up, so --input-up is ignored");
    return Reader(bytes, notes).read(options.units);
}

} // namespace scene::threemf
