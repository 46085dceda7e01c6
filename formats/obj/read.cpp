#include "formats/conventions/input.h"
#include "formats/obj/geometry.h"
#include "formats/obj/library.h"
#include "formats/obj/obj.h"
#include "formats/obj/smoothing.h"
#include "libscene/base/parallel.h"
#include "libscene/edit/tangents.h"

#include <algorithm>

namespace scene::obj {
namespace {

struct Group {
    std::string name;
    /// Its place among the objects.
    size_t object = 0;
    Box box;
    Mesh mesh;
};

struct Object {
    std::string name;
    /// An object whose groups have names of their own becomes their parent.
    bool isParent = false;
    NodeId node;
};

/// Elements of one group and one material that follow one another.
struct Run {
    size_t group = 0;
    std::string material;
    std::vector<Elements> elements;
    Part part;
    /// For each of the part's primitives.
    std::vector<Vertices> vertices;
};

struct Outline {
    std::vector<Object> objects{{}};
    std::vector<Group> groups;
    std::vector<Run> runs;

    void add(const std::string& group, const std::string& material, Elements elements) {
        if (groups.empty() || groups.back().object != objects.size() - 1 || groups.back().name != group)
            groups.push_back({group, objects.size() - 1});
        Object& object = objects.back();
        object.isParent = object.isParent || (!object.name.empty() && group != object.name);
        if (runs.empty() || runs.back().group != groups.size() - 1 || runs.back().material != material)
            runs.push_back({groups.size() - 1, material});
        runs.back().elements.push_back(std::move(elements));
    }
};

Outline outlineOf(std::vector<Statement> statements, Library& library, Notes& notes) {
    using enum Statement::Kind;
    if (std::ranges::count(statements, freeForm, &Statement::kind) > 0)
        notes.add(Code::leftOut, "left out free-form curves and surfaces; export them as polygons");
    Outline outline;
    std::string groupName;
    std::optional<std::string> materialName;
    for (Statement& statement : statements) {
        if (statement.kind == object)
            outline.objects.push_back({statement.name});
        if (statement.kind == object || statement.kind == group)
            groupName = statement.name.empty() ? outline.objects.back().name : statement.name;
        else if (statement.kind == material && !statement.name.empty())
            materialName = statement.name;
        else if (statement.kind == libraries)
            library.read(statement.name);
        else if (statement.kind == elements) // Scanners write one material, and no `usemtl`.
            outline.add(groupName, materialName.value_or(library.last()), std::move(statement.elements));
    }
    return outline;
}

/// A file without elements is a point cloud, whose normals go with its positions.
Elements everyPoint(const Lists& lists) {
    Elements points{.sizes = std::vector<uint32_t>(lists.positions.size(), 1)};
    for (int32_t index = 1; index <= std::ssize(lists.positions); ++index)
        points.corners.push_back({index, 0, index});
    return points;
}

void makeVertices(Outline& outline, const Lists& lists, const Mat3& sceneFromFile) {
    std::vector<Run>& runs = outline.runs;
    constexpr size_t positionsInTask = 4096;
    const size_t grain = 1 + runs.size() * positionsInTask / lists.positions.size();
    parallelFor(runs.size(), grain,
                [&](size_t run) { runs[run].part = indexElements(lists, std::exchange(runs[run].elements, {})); });
    for (const Run& run : runs)
        outline.groups[run.group].box.add(run.part.box);
    parallelFor(runs.size(), grain, [&](size_t index) {
        Run& run = runs[index];
        const Vec3 offset = offsetFor(outline.groups[run.group].box);
        for (Indexed& primitive : run.part.primitives)
            run.vertices.push_back(verticesOf(lists, run.part, std::move(primitive), sceneFromFile, offset));
    });
}

void addPrimitives(Scene& scene, Run& run, MaterialId material, bool isPolypaint, Mesh& mesh) {
    for (size_t index = 0; index < run.vertices.size(); ++index) {
        Vertices& vertices = run.vertices[index];
        if (isPolypaint && scene.materials[material].baseColorTexture)
            vertices.colors.clear();
        const bool isAnisotropic = scene.materials[material].anisotropy > 0 && !scene.materials[material].normalTexture;
        if (isAnisotropic || !texturesOf(scene.materials[material]).empty())
            vertices.texCoords.resize(vertices.positions.size(), Vec2f(0));
        mesh.primitives.push_back(addPrimitive(scene, std::move(vertices), material));
        mesh.primitives.back().mode = run.part.primitives[index].mode;
        if (isAnisotropic && mesh.primitives.back().mode == PrimitiveMode::triangles)
            addTangents(scene, mesh.primitives.back(), 0);
    }
}

void addNodes(Scene& scene, Outline& outline, const std::string& stem, const Mat3& sceneFromFile) {
    for (Group& group : outline.groups) {
        Object& object = outline.objects[group.object];
        if (object.isParent && !object.node) {
            object.node = scene.nodes.add(object.name, Transform(Trs()));
            scene.nodes.link(object.node, {});
        }
        group.mesh.name = group.name;
        const Transform place(Trs{sceneFromFile * offsetFor(group.box)});
        const MeshId mesh = scene.meshes.add(std::move(group.mesh));
        scene.nodes.link(scene.nodes.add(group.name.empty() ? stem : group.name, place, mesh), object.node);
    }
}

} // namespace

Scene sceneOf(Contents contents, const Path& path, const ReadOptions& options, Notes& notes) {
    const Lists& lists = contents.lists;
    Scene scene = emptyScene();
    if (lists.positions.empty())
        return scene;
    const std::string stem = stemOf(path);
    Library library(scene, Locator(path, options.access), stem, contents.heading, notes);
    addSmoothNormals(contents);
    Outline outline = outlineOf(std::move(contents.statements), library, notes);
    if (outline.runs.empty()) {
        outline = {};
        outline.add("", "", everyPoint(lists));
    }

    const Mat3 sceneFromFile = sceneFromFileOf(options);
    makeVertices(outline, lists, sceneFromFile);
    for (Run& run : outline.runs)
        addPrimitives(scene, run, library.material(run.material, !lists.colors.empty()), lists.isPolypaint,
                      outline.groups[run.group].mesh);
    addNodes(scene, outline, stem, sceneFromFile);

    library.noteUndefined();
    if (std::ranges::any_of(outline.runs, [](const Run& run) { return run.part.overreaches; }))
        notes.add(Code::leftOut,
                  "left out the normals or texture coordinates of parts that use more than the file has");
    return scene;
}

} // namespace scene::obj
