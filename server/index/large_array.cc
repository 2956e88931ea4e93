#include "server/index/large_array.h"

#include <sys/mman.h>

#include <cstdint>
#include <cstring>
#include <new>
#include <utility>

namespace trihit {
namespace {

constexpr size_t kHugePage = size_t{2} << 20;
constexpr size_t kSmallestMapping = size_t{256} << 10;
constexpr std::align_val_t kAlignment{128};

// Rounds up to a multiple of every system's page size.
size_t MappedBytes(size_t bytes) { return (bytes + 0xFFFF) & ~size_t{0xFFFF}; }

}  // namespace

void ReleasePages::operator()(void* pages) const {
  if (bytes < kSmallestMapping) {
    operator delete(pages, kAlignment);
  } else {
    munmap(pages, MappedBytes(bytes));
  }
}

std::unique_ptr<void, ReleasePages> AllocatePages(size_t bytes) {
  if (bytes < kSmallestMapping)
    return {std::memset(operator new(bytes, kAlignment), 0, bytes), {bytes}};
  // A huge page must start at a multiple of its size, so this maps more and unmaps both ends.
  const size_t mapped = MappedBytes(bytes);
  void* const region =
      mmap(nullptr, mapped + kHugePage, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (region == MAP_FAILED) throw std::bad_alloc();
  const size_t before = -reinterpret_cast<uintptr_t>(region) % kHugePage;
  char* const start = static_cast<char*>(region) + before;
  if (before > 0) munmap(region, before);
  munmap(start + mapped, kHugePage - before);
#ifdef MADV_HUGEPAGE
  madvise(start, mapped, MADV_HUGEPAGE);
#endif
  return {start, {bytes}};
}

void ShrinkPages(std::unique_ptr<void, ReleasePages>& pages, size_t bytes) {
  if (bytes < kSmallestMapping) {
    auto copy = AllocatePages(bytes);
    std::memcpy(copy.get(), pages.get(), bytes);
    pages = std::move(copy);
    return;
  }
  const size_t kept = MappedBytes(bytes);
  const size_t mapped = MappedBytes(std::exchange(pages.get_deleter().bytes, bytes));
  if (mapped > kept) munmap(static_cast<char*>(pages.get()) + kept, mapped - kept);
}

}  // namespace trihit
