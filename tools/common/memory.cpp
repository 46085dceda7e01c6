// Large allocations ask for huge pages. A big scene otherwise spends a third of its time in page faults.

#include <cstdint>
#include <cstdlib>
#include <new>

#include <sys/mman.h>

void* operator new(size_t size) {
    constexpr size_t hugePage = size_t{2} << 20U;
    void* memory = nullptr;
    if (size < hugePage)
        memory = std::malloc(size);
    else if (::posix_memalign(&memory, hugePage, size) == 0)
        ::madvise(memory, size, MADV_HUGEPAGE);
    if (memory == nullptr)
        throw std::bad_alloc();
    return memory;
}

void operator delete(void* memory) noexcept {
    std::free(memory);
}

void operator delete(void* memory, size_t /*size*/) noexcept {
    std::free(memory);
}
