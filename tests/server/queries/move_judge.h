// Holds moves to the promises of collision.proto, with geometry that shares no code with Move's.

#pragma once

#include <array>
#include <string>
#include <vector>

#include "trihit/mesh.h"
#include "trihit/query.h"

namespace trihit::testing {

// A point in double.
struct Xyz {
  double x = 0, y = 0, z = 0;

  static Xyz Of(const Vec3& v) { return {v.x, v.y, v.z}; }
  Vec3 Rounded() const {
    return {static_cast<float>(x), static_cast<float>(y), static_cast<float>(z)};
  }
  Xyz operator+(const Xyz& p) const { return {x + p.x, y + p.y, z + p.z}; }
  Xyz operator-(const Xyz& p) const { return {x - p.x, y - p.y, z - p.z}; }
  Xyz operator*(double k) const { return {x * k, y * k, z * k}; }
  double Dot(const Xyz& p) const { return x * p.x + y * p.y + z * p.z; }
  Xyz Cross(const Xyz& p) const {
    return {y * p.z - z * p.y, z * p.x - x * p.z, x * p.y - y * p.x};
  }
  double Length() const;
  double Largest() const;
};

// The tests speak with Y up. These turn to and from a mesh's axes.
Xyz FromYUp(const Xyz& p, UpAxis up);
Xyz ToYUp(const Xyz& p, UpAxis up);

inline constexpr Details kMoveDetails = {
    .positions = true, .normals = true, .weights = true, .groups = true};

class MoveJudge {
 public:
  // Refers to `mesh`. Takes the parameters of `move`, and the group names of `filter`.
  MoveJudge(const Mesh& mesh, const Move& move, const Filter& filter = {});

  // The promise that entry `i` of `result` breaks, with the move's numbers, or else nothing. The
  // result must have kMoveDetails. `stood` says that the last move left the character standing.
  std::string FaultIn(const Segment& move, bool stood, const Result& result, size_t i) const;

  // The room between the capsule and the mesh, or `limit` if that is less.
  double Gap(const Vec3& feet, double limit) const;

 private:
  struct Face {
    std::array<Xyz, 3> corners;
    Xyz normal;
    Xyz low, high;
    bool visible;
  };

  static double Distance(const Face& face, const Xyz& low, const Xyz& high);
  const char* BrokenPromise(const Segment& move, bool stood, const Result& result, size_t i) const;
  const char* WrongGround(const Result& result, size_t i, double rounding) const;
  // Calls `visit` with the index of each cell that the box covers.
  template <typename Visit>
  void ForEachCell(const Xyz& low, const Xyz& high, const Visit& visit) const;
  Xyz YUp(const Vec3& v) const { return ToYUp(Xyz::Of(v), mesh_.up_axis); }

  const Mesh& mesh_;
  const double radius_, height_, skin_, slope_;
  std::vector<Face> faces_;
  Xyz low_, high_;
  // A grid in plan view, which lists the visible triangles whose boxes reach into each cell.
  size_t cells_a_side_;
  std::vector<std::vector<uint32_t>> cells_;
};

}  // namespace trihit::testing
