#include "scene_tools.h"

/// Imports a file of any format, and writes each branch that `glob` selects to `folder`, compiled. Returns 0, or 1 if
/// they draw too many triangles, or 2 for an error.
extern "C" [[gnu::visibility("default")]] int prepare(const char* file, const char* glob, const char* folder,
                                                      unsigned maxTriangles) try {
    scene::Notes notes;
    scene::Scene model = scene::readScene(file, {}, notes);
    const scene::Selection selection{{glob}};

    const scene::Issues issues =
        scene::checkBudgets(model, scene::selectBranches(model, selection), {.maxTriangles = maxTriangles});
    for (const scene::Issue& issue : issues)
        fmt::print(stderr, "{}: {}\n", issue.code, issue.message);
    if (!issues.empty())
        return 1;

    scene::compileScene(model, {.selection = selection});
    scene::Transaction files;
    scene::splitScene(model, selection, folder, {}, files);
    files.commit();
    return 0;
} catch (const scene::Error& error) {
    fmt::print(stderr, "{}: {}\n", scene::nameOf(error.diagnostic().code()), error.what());
    return 2;
}
