#include "libscene/core/table.h"

#include <stdexcept>

namespace scene {

Revision& Revision::operator=(const Revision& other) {
    if (this != &other)
        advance();
    return *this;
}

Revision& Revision::operator=(Revision&& other) noexcept {
    advance();
    other.advance();
    return *this;
}

void Revision::Stamp::throwStale() {
    throw std::logic_error("the nodes have changed since this order, pose or set of matrices was made");
}

} // namespace scene
