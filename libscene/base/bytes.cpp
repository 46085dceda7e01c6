#include "libscene/base/bytes.h"

#include "libscene/base/once.h"

namespace scene {

struct LazyBytes::State {
    std::function<Bytes()> produce;
    Once<Bytes> bytes;
};

LazyBytes::LazyBytes(Bytes ready) : LazyBytes(std::function<Bytes()>([bytes = std::move(ready)] { return bytes; })) {}

LazyBytes::LazyBytes(std::function<Bytes()> produce) : state_(std::make_shared<State>()) {
    state_->produce = std::move(produce);
}

const Bytes& LazyBytes::get() const {
    static const Bytes nothing;
    return state_ ? state_->bytes.get(state_->produce) : nothing;
}

} // namespace scene
