// Vector algebra over any kind of number. A product may have another type than its factors.

#pragma once

#include <cmath>

namespace trihit {

template <typename T>
struct Vector {
  T x, y, z;
};
template <typename T>
Vector(T, T, T) -> Vector<T>;

template <typename T, typename U>
[[gnu::always_inline]] inline auto Dot(const Vector<T>& a, const Vector<U>& b) {
  return a.x * b.x + a.y * b.y + a.z * b.z;
}

// The z of Cross(a, b).
template <typename T, typename U>
[[gnu::always_inline]] inline auto CrossZ(const Vector<T>& a, const Vector<U>& b) {
  return a.x * b.y - a.y * b.x;
}

template <typename T, typename U>
[[gnu::always_inline]] inline auto Cross(const Vector<T>& a, const Vector<U>& b) {
  return Vector{a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, CrossZ(a, b)};
}

[[gnu::always_inline]] inline Vector<double> operator+(const Vector<double>& a,
                                                       const Vector<double>& b) {
  return {a.x + b.x, a.y + b.y, a.z + b.z};
}

[[gnu::always_inline]] inline Vector<double> operator-(const Vector<double>& a,
                                                       const Vector<double>& b) {
  return {a.x - b.x, a.y - b.y, a.z - b.z};
}

[[gnu::always_inline]] inline Vector<double> operator*(const Vector<double>& v, double factor) {
  return {v.x * factor, v.y * factor, v.z * factor};
}

[[gnu::always_inline]] inline double Length(const Vector<double>& v) {
  return std::sqrt(Dot(v, v));
}

// The L1 norm, which is a cheap upper bound of the length.
[[gnu::always_inline]] inline double SumOfSizes(const Vector<double>& v) {
  return std::abs(v.x) + std::abs(v.y) + std::abs(v.z);
}

}  // namespace trihit
