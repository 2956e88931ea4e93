#pragma once

#include <array>
#include <vector>

namespace trihit {

// A vector whose memory is kept from one batch to the next, with whatever it last held. It is
// borrowed from the thread, since a search may be suspended and finish on another.
template <typename T>
class Scratch {
 public:
  Scratch() = default;
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch() {
    if (!values_.empty()) SwapWithSpare(/*empty=*/true);
  }

  // Makes room for at least `count` values, and keeps those that it has.
  void Reserve(size_t count) {
    if (values_.size() < count) Grow(count);
  }

  T* data() { return values_.data(); }

 private:
  [[gnu::noinline]] void Grow(size_t count) {
    if (values_.empty()) SwapWithSpare(/*empty=*/false);
    if (values_.size() < count) values_.resize(2 * count);
  }

  // Inlined, this could keep the address of one thread's spares for another.
  [[gnu::noinline]] void SwapWithSpare(bool empty) {
    thread_local std::array<std::vector<T>, 4> spares;
    for (std::vector<T>& spare : spares) {
      if (spare.empty() == empty) return values_.swap(spare);
    }
  }

  std::vector<T> values_;
};

}  // namespace trihit
