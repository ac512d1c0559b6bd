#pragma once

#include <string>

// Strings that may hold a whole buffer of a job.
namespace lanewise {

// Whoever takes such a string may add this many bytes, and it will not move. A move would need its memory twice.
inline constexpr size_t spare_bytes = 64;

// As std::string's own, but with spare bytes, and on huge pages if it is large: faults on small ones would take longer
// than most runs do.
void reserve_large(std::string& bytes, size_t size);
void resize_large(std::string& bytes, size_t size);

void prefer_huge_pages(void* start, size_t bytes);

}
