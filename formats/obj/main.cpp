#include "formats/helper/serve.h"
#include "formats/obj/obj.h"

int main(int argc, char** argv) {
    using namespace scene;
    return helper::serve(
        argc, argv,
        [](const Bytes& bytes, const Path& path, const ReadOptions& options, Notes& notes) {
            return obj::sceneOf(obj::readStatements(asText(bytes), helper::releasePages), path, options, notes);
        },
        obj::write);
}
