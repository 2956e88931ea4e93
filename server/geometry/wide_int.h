// Exact integers whose width is part of their type: a product is as wide as both factors, so
// nothing is allocated and every loop unrolls. Sums do not widen; the caller leaves spare bits for
// them.

#pragma once

#include <array>
#include <cstdint>

namespace trihit {

// The number is in two's complement, with the least significant limb first.
template <int kLimbs>
struct WideInt {
  std::array<uint64_t, kLimbs> limbs = {};

  bool negative() const { return static_cast<int64_t>(limbs.back()) < 0; }
};

// Adds `term`, or its negative, to the top limbs of `sum`.
template <bool kSubtract, int kSum, int kTerm>
void AddToTop(WideInt<kSum>& sum, const WideInt<kTerm>& term) {
  __uint128_t carry = kSubtract ? 1 : 0;
#pragma GCC unroll 6
  for (int i = 0; i < kTerm; ++i) {
    uint64_t& limb = sum.limbs[kSum - kTerm + i];
    carry += __uint128_t{limb} + (kSubtract ? ~term.limbs[i] : term.limbs[i]);
    limb = static_cast<uint64_t>(carry);
    carry >>= 64;
  }
}

template <int kLimbs>
WideInt<kLimbs> operator+(WideInt<kLimbs> a, const WideInt<kLimbs>& b) {
  AddToTop<false>(a, b);
  return a;
}

template <int kLimbs>
WideInt<kLimbs> operator-(WideInt<kLimbs> a, const WideInt<kLimbs>& b) {
  AddToTop<true>(a, b);
  return a;
}

template <int kA, int kB>
WideInt<kA + kB> operator*(const WideInt<kA>& a, const WideInt<kB>& b) {
  WideInt<kA + kB> product;
#pragma GCC unroll 3
  for (int i = 0; i < kA; ++i) {
    __uint128_t carry = 0;
#pragma GCC unroll 3
    for (int j = 0; j < kB; ++j) {
      carry += __uint128_t{a.limbs[i]} * b.limbs[j] + product.limbs[i + j];
      product.limbs[i + j] = static_cast<uint64_t>(carry);
      carry >>= 64;
    }
    product.limbs[i + kB] = static_cast<uint64_t>(carry);
  }
  // Read as unsigned, a negative factor was too large by 2^(its width).
  AddToTop<true>(product, a.negative() ? b : WideInt<kB>{});
  AddToTop<true>(product, b.negative() ? a : WideInt<kA>{});
  return product;
}

// Returns number * unit, with the right sign and within kLimbs roundings. `unit` is a power of two.
template <int kLimbs>
double ToDouble(const WideInt<kLimbs>& number, double unit) {
  const WideInt<kLimbs> size = number.negative() ? WideInt<kLimbs>{} - number : number;
  double sum = 0;
  for (const uint64_t limb : size.limbs) {
    sum += static_cast<double>(limb) * unit;
    unit *= 0x1p64;
  }
  return number.negative() ? -sum : sum;
}

}  // namespace trihit
