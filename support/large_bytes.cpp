#include "support/large_bytes.hpp"

#include <sys/mman.h>

#include <memory>

namespace lanewise {

void reserve_large(std::string& bytes, size_t size) {
    if (size + spare_bytes <= bytes.capacity())
        return;
    bytes.reserve(size + spare_bytes);
    prefer_huge_pages(bytes.data(), size);
}

void resize_large(std::string& bytes, size_t size) {
    reserve_large(bytes, size);
    bytes.resize(size);
}

void prefer_huge_pages([[maybe_unused]] void* start, [[maybe_unused]] size_t bytes) {
#ifdef MADV_HUGEPAGE
    constexpr size_t huge_page = 2 << 20;
    if (std::align(huge_page, huge_page, start, bytes))
        madvise(start, bytes / huge_page * huge_page, MADV_HUGEPAGE);
#endif
}

}
