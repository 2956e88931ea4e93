#pragma once

#include <algorithm>
#include <array>
#include <cstddef>

namespace trihit::character {

// A short list on the stack. Its unused entries are neither initialized nor copied.
template <typename T, size_t kCapacity>
class FixedVector {
 public:
  FixedVector() {}  // NOLINT(modernize-use-equals-default)
  FixedVector(const FixedVector& other) { *this = other; }
  FixedVector& operator=(const FixedVector& other) {
    size_ = other.size_;
    for (size_t i = 0; i < size_; ++i) items_[i] = other.items_[i];
    return *this;
  }

  size_t size() const { return size_; }
  bool empty() const { return size_ == 0; }
  bool full() const { return size_ == kCapacity; }

  T* begin() { return items_.data(); }
  T* end() { return items_.data() + size_; }
  const T* begin() const { return items_.data(); }
  const T* end() const { return items_.data() + size_; }
  T& operator[](size_t i) { return items_[i]; }
  const T& operator[](size_t i) const { return items_[i]; }

  // The list must not be full.
  void push_back(const T& item) { items_[size_++] = item; }
  void clear() { size_ = 0; }

 private:
  size_t size_ = 0;
  std::array<T, kCapacity> items_;
};

}  // namespace trihit::character
