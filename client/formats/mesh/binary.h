// Reads numbers from binary files.

#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>

#include "proto/base/errors.h"

namespace trihit::formats {

template <typename T>
T Load(const char* bytes, std::endian order = std::endian::little) {
  std::array<char, sizeof(T)> copy = {};
  std::copy_n(bytes, sizeof(T), copy.begin());
  if (order != std::endian::native) std::ranges::reverse(copy);
  return std::bit_cast<T>(copy);
}

// A type of number that is known only when the file is read. A double holds any of them exactly.
struct Scalar {
  size_t bytes;
  double (*load)(const char* bytes, std::endian order);
};

template <typename T>
inline constexpr Scalar kScalar = {sizeof(T), [](const char* bytes, std::endian order) -> double {
                                     return Load<T>(bytes, order);
                                   }};

inline Status AtByte(uint64_t offset, const Status& problem) {
  return problem.ok() ? problem : WithContext(fmt::format("byte {}", offset), problem);
}

}  // namespace trihit::formats
