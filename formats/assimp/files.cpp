#include "formats/assimp/files.h"

#include <assimp/MemoryIOWrapper.h>

#include <utility>

namespace scene::assimp {

bool Files::Exists(const char* name) const {
    try {
        return name == name_ || !locator_.find(name).empty();
    } catch (const Error&) {
        return false;
    }
}

Bytes Files::sideFile(const char* name) const {
    const Path file = locator_.find(name);
    return lowerExtension(file) == ".mtl" ? cleanMaterialLibrary(readFile(file), layouts_) : readFile(file);
}

Assimp::IOStream* Files::Open(const char* name, const char* /*mode*/) {
    try {
        const Bytes& bytes = opened_.emplace_back(name == name_ ? bytes_ : sideFile(name));
        searching_ = false;
        return new Assimp::MemoryIOStream(reinterpret_cast<const uint8_t*>(bytes.data()), bytes.size());
    } catch (const Error& error) {
        if (!std::exchange(searching_, true))
            notes_.push_back(fmt::format("read without a file that it names: {}", error.what()));
        return nullptr;
    }
}

void Files::Close(Assimp::IOStream* stream) {
    delete stream;
}

} // namespace scene::assimp
