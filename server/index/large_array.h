#ifndef TRIHIT_SERVER_INDEX_LARGE_ARRAY_H_
#define TRIHIT_SERVER_INDEX_LARGE_ARRAY_H_

#include <cstddef>
#include <memory>
#include <type_traits>

namespace trihit {

struct ReleasePages {
  size_t bytes = 0;
  void operator()(void* pages) const;
};

// Zeroed, and aligned to a pair of cache lines. Throws std::bad_alloc.
std::unique_ptr<void, ReleasePages> AllocatePages(size_t bytes);

// Keeps the first `bytes`, perhaps in another place.
void ShrinkPages(std::unique_ptr<void, ReleasePages>& pages, size_t bytes);

// A zeroed array that cannot grow. A large one comes straight from the system, so that it goes
// straight back, and on huge pages where there are any: a lookup in a big index otherwise misses
// the TLB too.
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

#endif  // TRIHIT_SERVER_INDEX_LARGE_ARRAY_H_
