// Lifts a scene by one metre: lift IN.glb OUT.glb

#include "formats/formats.h"
#include "libscene/edit/move.h"

int main(int argc, char** argv) try {
    if (argc != 3)
        throw scene::Error("usage: lift IN.glb OUT.glb");
    scene::Notes notes;
    scene::Scene model = scene::readScene(argv[1], {}, notes);

    std::vector<scene::Move> moves;
    for (const scene::NodeId root : model.nodes.roots())
        moves.push_back({root, scene::translationMatrix({0, 1, 0})});
    scene::moveBranches(model, moves);

    scene::Transaction files;
    scene::writeScene(model, argv[2], {}, files, notes);
    files.commit();
    for (const scene::Diagnostic& note : notes)
        fmt::print(stderr, "{}\n", note.line());
} catch (const scene::Error& error) {
    fmt::print(stderr, "{}\n", error.what());
    return 2;
}
