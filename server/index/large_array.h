#pragma once

#include <cstddef>
#include <memory>
#include <type_traits>

namespace trihit {

struct ReleasePages {
  size_t bytes = 0;
  void operator()(void* pages) const;
};

// Returns zeroed memory that is aligned to a pair of cache lines, or throws std::bad_alloc.
std::unique_ptr<void, ReleasePages> AllocatePages(size_t bytes);

// Keeps the first `bytes`, which may move.
void ShrinkPages(std::unique_ptr<void, ReleasePages>& pages, size_t bytes);

// A zeroed array that cannot grow. A large one is mapped, so that freeing it returns the memory to
// the system, and it asks for huge pages, since a lookup in a big index would also miss the TLB.
template <typename T>
class LargeArray {
  static_assert(std::is_trivially_copyable_v<T>);

 public:
  LargeArray() = default;
  explicit LargeArray(size_t size) : pages_(AllocatePages(size * sizeof(T))), size_(size) {}

  T* data() { return static_cast<T*>(pages_.get()); }
  const T* data() const { return static_cast<const T*>(pages_.get()); }
  T& operator[](size_t i) { return data()[i]; }
  const T& operator[](size_t i) const { return data()[i]; }
  size_t size() const { return size_; }
  size_t bytes() const { return size_ * sizeof(T); }

  void Shrink(size_t size) {
    size_ = size;
    ShrinkPages(pages_, bytes());
  }

 private:
  std::unique_ptr<void, ReleasePages> pages_;
  size_t size_ = 0;
};

}  // namespace trihit
