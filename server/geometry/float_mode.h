#pragma once

#ifdef __x86_64__
#include <xmmintrin.h>
#else
#include <cfenv>
#endif

namespace trihit {

// Plain IEEE 754 arithmetic on this thread, for a scope: round to nearest, denormals kept, no
// traps. Every error bound assumes it, and games often set flush-to-zero. New threads inherit it.
class StandardFloatMode {
 public:
  StandardFloatMode(const StandardFloatMode&) = delete;
  StandardFloatMode& operator=(const StandardFloatMode&) = delete;

#ifdef __x86_64__
  // Writing the register is slow, and a server's threads never need it.
  StandardFloatMode() {
    if (differs()) _mm_setcsr(kStandard);
  }
  ~StandardFloatMode() {
    if (differs()) _mm_setcsr(saved_);
  }

 private:
  static constexpr unsigned kStandard = 0x1F80;
  static constexpr unsigned kStickyFlags = 0x3F;

  bool differs() const { return (saved_ & ~kStickyFlags) != kStandard; }

  unsigned saved_ = _mm_getcsr();
#else
  StandardFloatMode() {
    std::fegetenv(&saved_);
    std::fesetenv(FE_DFL_ENV);
  }
  ~StandardFloatMode() { std::fesetenv(&saved_); }

 private:
  std::fenv_t saved_;
#endif
};

}  // namespace trihit
