#include "formats/obj/obj.h"
#include "formats/process/serve.h"

int main(int argc, char** argv) {
    using namespace scene;
    return process::serve(
        argc, argv,
        [](const Bytes& bytes, const Path& path, const ReadOptions& options, Notes& notes) {
            return obj::sceneOf(obj::readStatements(asText(bytes), process::releasePages), path, options, notes);
        },
        obj::write);
}
