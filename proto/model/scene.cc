#include "trihit/scene.h"

namespace trihit {

static_assert(sizeof(Transform) == 12 * sizeof(float), "transforms are sent as they lie in memory");

Transform Transform::FromParts(const Vec3& position, const Quaternion& rotation,
                               const Vec3& scale) {
  const double x = rotation.x, y = rotation.y, z = rotation.z, w = rotation.w;
  // Dividing by the squared length normalizes without a root, so a quarter turn comes out exact.
  const double norm = x * x + y * y + z * z + w * w;
  const auto entry = [&](double value, float factor) {
    return static_cast<float>(value / norm * factor) + 0.0F;
  };
  return {{entry((w * w - z * z) + (x * x - y * y), scale.x), entry(2 * (x * y - z * w), scale.y),
           entry(2 * (x * z + y * w), scale.z), position.x, entry(2 * (x * y + z * w), scale.x),
           entry((w * w - z * z) - (x * x - y * y), scale.y), entry(2 * (y * z - x * w), scale.z),
           position.y, entry(2 * (x * z - y * w), scale.x), entry(2 * (y * z + x * w), scale.y),
           entry((w * w - x * x) - (y * y - z * z), scale.z), position.z}};
}

Vec3 Transform::Apply(const Vec3& point) const {
  const auto row = [&](size_t i) {
    return ((rows[i] * point.x + rows[i + 1] * point.y) + rows[i + 2] * point.z) + rows[i + 3];
  };
  return {row(0), row(4), row(8)};
}

}  // namespace trihit
