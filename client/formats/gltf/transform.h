#pragma once

#include <array>
#include <span>

namespace trihit::formats {

// An affine map. It is kept in double, so that a vertex is rounded to float just once.
class Transform {
 public:
  // Takes 16 numbers, column by column.
  static Transform FromMatrix(std::span<const double> matrix) {
    Transform result;
    for (size_t row = 0; row < 3; ++row) {
      for (size_t column = 0; column < 4; ++column) {
        result.rows_[row][column] = matrix[4 * column + row];
      }
    }
    return result;
  }

  // Scales, then rotates by a quaternion x, y, z, w, then moves. An empty part is left out.
  static Transform FromParts(std::span<const double> move, std::span<const double> rotation,
                             std::span<const double> scale) {
    Transform result;
    if (!rotation.empty()) {
      const double x = rotation[0], y = rotation[1], z = rotation[2], w = rotation[3];
      // Exporters round quaternions to float. Dividing by the norm keeps that from scaling the
      // mesh.
      const double norm = x * x + y * y + z * z + w * w;
      const double s = norm == 0 ? 0 : 2 / norm;
      result.rows_ = {{{1 - s * (y * y + z * z), s * (x * y - z * w), s * (x * z + y * w), 0},
                       {s * (x * y + z * w), 1 - s * (x * x + z * z), s * (y * z - x * w), 0},
                       {s * (x * z - y * w), s * (y * z + x * w), 1 - s * (x * x + y * y), 0}}};
    }
    for (size_t row = 0; row < 3; ++row) {
      for (size_t axis = 0; axis < scale.size(); ++axis) result.rows_[row][axis] *= scale[axis];
      if (!move.empty()) result.rows_[row][3] = move[row];
    }
    return result;
  }

  // The product applies `inner` first.
  Transform operator*(const Transform& inner) const {
    Transform result;
    for (size_t row = 0; row < 3; ++row) {
      for (size_t column = 0; column < 4; ++column) {
        double sum = column == 3 ? rows_[row][3] : 0;
        for (size_t k = 0; k < 3; ++k) sum += rows_[row][k] * inner.rows_[k][column];
        result.rows_[row][column] = sum;
      }
    }
    return result;
  }

  std::array<double, 3> Apply(double x, double y, double z) const {
    const auto along = [&](const Row& row) {
      return row[0] * x + row[1] * y + row[2] * z + row[3];
    };
    return {along(rows_[0]), along(rows_[1]), along(rows_[2])};
  }

  bool Mirrors() const {
    const auto& [a, b, c] = rows_;
    const double determinant = a[0] * (b[1] * c[2] - b[2] * c[1]) -
                               a[1] * (b[0] * c[2] - b[2] * c[0]) +
                               a[2] * (b[0] * c[1] - b[1] * c[0]);
    return determinant < 0;
  }

 private:
  using Row = std::array<double, 4>;

  std::array<Row, 3> rows_ = {{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}};
};

}  // namespace trihit::formats
