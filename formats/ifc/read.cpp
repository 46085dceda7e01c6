#include "formats/conventions/input.h"
#include "formats/conventions/place.h"
#include "formats/ifc/bodies.h"
#include "formats/ifc/curves.h"
#include "formats/ifc/ifc.h"
#include "formats/ifc/strings.h"
#include "libscene/base/json_writer.h"
#include "libscene/base/parallel.h"
#include "libscene/mesh/boolean.h"

#include <algorithm>
#include <set>
#include <tuple>

namespace scene::ifc {
namespace {

bool isOpening(const Value& product) {
    return product.isKindOf("IfcOpening") || product.is("IfcVoidingFeature") || product.is("IfcEarthworksCut");
}

bool isVolumeOfAir(const Value& product) {
    return product.is("IfcSpace") || product.is("IfcSpatialZone") || product.is("IfcExternalSpatialElement") ||
           product.is("IfcVirtualElement");
}

/// Without the schema, a product is known by what it holds.
bool isProduct(const Value& record) {
    if (record.is("IfcSite") || record.isKindOf("IfcBuildingStorey") || record.is("IfcBuilding") ||
        record.is("IfcSpace"))
        return true;
    return record.startsWithGlobalId() && !record.isKindOf("IfcRel") && !record.isKindOf("IfcProperty") &&
           (record[6].is("IfcProductDefinitionShape") || record[5].is("IfcLocalPlacement") ||
            record[5].is("IfcGridPlacement") || record[5].is("IfcLinearPlacement"));
}

/// A part as it is drawn. Products share it unless openings cut it.
struct Shape {
    Part part;
    Mat4 worldFromPart{1};
    std::vector<Value> openings;
    Body body;
    Omissions omissions;
    MeshId mesh;
};

struct Product {
    Value record;
    size_t parent = 0;
    /// Its own, and those of the element that it is a part of.
    std::vector<Value> openings;
    Mat4 world{1};
    /// Each shape, and its place in the product.
    std::vector<std::pair<size_t, Mat4>> uses;
    NodeId node;
};

class Reader {
public:
    Reader(const Bytes& bytes, Notes& notes) : file_(asText(bytes)), modeller_{{}, styles_}, notes_(notes) {}

    Scene read(const ReadOptions& options) {
        readRelations();
        Georeference map;
        try {
            modeller_.units = unitsOf(project_, {.metres = options.units.value_or(1)});
            map = georeferenceOf(file_, project_, modeller_.units, options.geoOrigin);
        } catch (const BadRecord& error) {
            throw Error("cannot read the project's units and origin: {}", error.what());
        }
        noteOverruled(options, {.units = options.units != modeller_.units.metres}, notes_);
        scene_.geoOrigin = map.origin;
        orderProducts();
        for (Product& product : products_)
            findShapes(product);
        parallelFor(shapes_.size(), 4, [&](size_t index) { make(shapes_[index]); });
        addNodes(map.mapFromWorld);
        omissions_.report(notes_);
        return std::move(scene_);
    }

private:
    void readRelations() {
        Relation containers;
        std::vector<Value> products;
        for (const Value& record : file_.records())
            omissions_.attempt(record, [&] {
                if (record.is("IfcProject") && !project_) {
                    project_ = record;
                } else if (record.is("IfcRelAggregates") || record.is("IfcRelNests")) {
                    for (const Value part : record[5])
                        wholes_.add(part, record[4]);
                } else if (record.is("IfcRelContainedInSpatialStructure")) {
                    for (const Value element : record[4])
                        containers.add(element, record[5]);
                } else if (record.is("IfcRelVoidsElement")) {
                    openings_[record[4].id()].push_back(record[5]);
                } else if (isProduct(record) && !isOpening(record)) {
                    products.push_back(record);
                    for (size_t list = 7; list < 10 && record.is("IfcGrid"); ++list)
                        for (const Value axis : record[list])
                            grids_.add(axis, record);
                }
            });
        if (!project_ && products.empty())
            throw Error("the file holds no IFC project or product");
        // A whole needs a node even if nothing shows it to be a product.
        std::set<uint64_t> seen{0, project_.id()};
        for (const Value& product : products)
            for (Value record = product; seen.insert(record.id()).second;) {
                const Value parent = wholes_[record] ? wholes_[record] : containers[record];
                children_[parent ? parent.id() : project_.id()].push_back(record);
                record = parent;
            }
    }

    /// Parents come before their children. The first is the project, and its record may be unset.
    void orderProducts() {
        products_.push_back({project_});
        for (size_t parent = 0; parent < products_.size(); ++parent)
            if (const auto children = children_.extract(products_[parent].record.id()))
                for (const Value& record : children.mapped()) {
                    Product child{record, parent, wholes_[record] ? products_[parent].openings : std::vector<Value>()};
                    for (const Value& opening : openings_[record.id()])
                        child.openings.push_back(opening);
                    products_.push_back(std::move(child));
                }
        if (!children_.empty())
            throw Error("#{} is a part of itself, or of something that is", children_.begin()->first);
    }

    Mat4 worldOfProduct(const Value& product) const { return worldOf(product[5], grids_, modeller_.units); }

    void findShapes(Product& product) {
        const Value& record = product.record;
        product.world = products_[product.parent].world;
        omissions_.attempt(record, [&] {
            if (!isProduct(record))
                return;
            if (record[5] || record[6])
                product.world = worldOfProduct(record);
            if (!record[6] || isVolumeOfAir(record))
                return;
            for (const Part& part : partsOf(record, styles_)) {
                std::vector<uint64_t> items;
                for (const Value& item : part.items)
                    items.push_back(item.id());
                const std::tuple key(std::move(items), part.style, product.openings.empty() ? 0 : useCount_ + 1);
                const auto [known, isNew] = shapeIndices_.emplace(key, shapes_.size());
                if (isNew)
                    shapes_.push_back({part, product.world * part.productFromPart, product.openings});
                product.uses.emplace_back(known->second, part.productFromPart);
                if (++useCount_ > limits::copiedNodes)
                    throw Error(Code::pastLimit, "its mapped items expand past the limit of {} nodes",
                                limits::copiedNodes);
            }
            if (product.uses.empty())
                record.fail("has no body, only such things as curves, text or an outline");
        });
    }

    void make(Shape& shape) const {
        std::vector<Solid> cutters;
        for (const Value& opening : shape.openings)
            shape.omissions.attempt(opening, [&] {
                const Mat4 partFromOpening = inverted(shape.worldFromPart, opening) * worldOfProduct(opening);
                for (const Part& part : partsOf(opening, styles_))
                    for (Solid& solid : solidsOf(part, modeller_, shape.omissions))
                        cutters.push_back(transformed(std::move(solid), partFromOpening * part.productFromPart));
            });
        Solid whole;
        for (Solid& solid : solidsOf(shape.part, modeller_, shape.omissions))
            append(whole, cutters.empty() ? std::move(solid) : difference(solid, cutters, modeller_.tolerance()));
        shape.body = bodyOf(whole, modeller_.units);
    }

    MeshId meshOf(Shape& shape, const std::string& name) {
        if (shape.mesh || shape.body.batches.empty())
            return shape.mesh;
        Mesh mesh{.name = name};
        for (auto& [style, vertices] : shape.body.batches) {
            MaterialId& material = materials_[style];
            if (!material)
                material = scene_.materials.add(styles_.materialOf(style, omissions_));
            mesh.primitives.push_back(addPrimitive(scene_, std::move(vertices), material));
        }
        return shape.mesh = scene_.meshes.add(std::move(mesh));
    }

    Mat4 inScene(const Mat4& matrix) const {
        const Mat3 axes = yUpFrom('z');
        return translationMatrix(axes * Vec3(matrix[3]) * modeller_.units.metres) *
               Mat4(axes * Mat3(matrix) * glm::transpose(axes));
    }

    void addNodes(const Mat4& mapFromWorld) {
        std::map<std::string_view, std::string> classNames;
        std::vector<bool> isParent(products_.size());
        for (const Product& product : products_)
            isParent[product.parent] = true;
        for (size_t index = 0; index < products_.size(); ++index) {
            Product& product = products_[index];
            const Product& parent = products_[product.parent];
            std::string& type = classNames[product.record.type()];
            if (type.empty())
                type = className(product.record.type());
            const std::string stated = product.record[2].string();
            const std::string name = stated.empty() ? type : stated;
            const Mat4 local = inScene(index == 0 ? mapFromWorld : glm::inverse(parent.world) * product.world);
            const auto placeOf = [&](const std::pair<size_t, Mat4>& use) {
                return inScene(use.second) * translationMatrix(shapes_[use.first].body.offset);
            };
            // One shape needs no node of its own, unless its place would move the product's children.
            const bool alone = product.uses.size() == 1 && (!isParent[index] || placeOf(product.uses[0]) == Mat4(1));
            product.node = addPlaced(scene_.nodes, parent.node, name, alone ? local * placeOf(product.uses[0]) : local);
            for (const auto& use : product.uses) {
                const NodeId node = alone ? product.node : addPlaced(scene_.nodes, product.node, {}, placeOf(use));
                scene_.nodes.setMesh(node, meshOf(shapes_[use.first], name));
                omissions_.add(shapes_[use.first].omissions);
            }
            if (product.record)
                JsonWriter(scene_.nodes.editTraits(product.node).extras)
                    .beginObject()
                    .member("GlobalId", product.record[0].string())
                    .member("class", type)
                    .endObject();
        }
    }

    const StepFile file_;
    Omissions omissions_;
    const Styles styles_{file_, omissions_};
    Modeller modeller_;
    Notes& notes_;

    Value project_;
    Relation wholes_, grids_;
    std::map<uint64_t, std::vector<Value>> children_, openings_;
    std::vector<Product> products_;
    std::vector<Shape> shapes_;
    std::map<std::tuple<std::vector<uint64_t>, Style, size_t>, size_t> shapeIndices_;
    size_t useCount_ = 0;

    Scene scene_ = emptyScene();
    std::map<Style, MaterialId> materials_;
};

} // namespace

Scene read(const Bytes& bytes, const Path& /*path*/, const ReadOptions& options, Notes& notes) {
    if (options.up)
        notes.add(Code::noEffect, "IFC is always Z-up, so --input-up is ignored");
    return Reader(bytes, notes).read(options);
}

} // namespace scene::ifc
