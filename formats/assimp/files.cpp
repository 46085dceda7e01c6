#include "formats/assimp/files.h"

#include <assimp/IOStream.hpp>

#include <algorithm>
#include <utility>

namespace scene::assimp {
namespace {

class Stream : public Assimp::IOStream {
public:
    explicit Stream(Input input) : input_(std::move(input)) {}

    size_t Read(void* into, size_t size, size_t count) override {
        count = size == 0 ? 0 : std::min(count, (input_.bytes.size() - place_) / size);
        asText(input_.bytes).copy(static_cast<char*>(into), size * count, std::exchange(place_, place_ + size * count));
        if (input_.copied && size * count == input_.bytes.size())
            input_.copied();
        return count;
    }

    aiReturn Seek(size_t offset, aiOrigin origin) override {
        const size_t place = origin == aiOrigin_SET   ? offset
                             : origin == aiOrigin_CUR ? place_ + offset
                                                      : input_.bytes.size() - offset;
        if (place > input_.bytes.size())
            return aiReturn_FAILURE;
        place_ = place;
        return aiReturn_SUCCESS;
    }

    size_t Tell() const override { return place_; }
    size_t FileSize() const override { return input_.bytes.size(); }
    size_t Write(const void* /*from*/, size_t /*size*/, size_t /*count*/) override { return 0; }
    void Flush() override {}

private:
    Input input_;
    size_t place_ = 0;
};

} // namespace

bool Files::Exists(const char* name) const {
    try {
        return name == name_ || !locator_.find(name).empty();
    } catch (const Error&) {
        return false;
    }
}

Assimp::IOStream* Files::Open(const char* name, const char* /*mode*/) {
    try {
        Input input = name == name_ ? input_ : Input{readFile(locator_.find(name))};
        searching_ = false;
        return new Stream(std::move(input));
    } catch (const Error& error) {
        if (!std::exchange(searching_, true))
            notes_.add(Code::missingLibrary, "{}", error.what());
        return nullptr;
    }
}

void Files::Close(Assimp::IOStream* stream) {
    delete stream;
}

} // namespace scene::assimp
