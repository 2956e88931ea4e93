#include "tests/server/engine/judge.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>

#include "proto/model/query_kind.h"
#include "tests/server/engine/sweep_judge.h"

namespace trihit::testing {
namespace {

double Gap(const Vec3& got, const std::array<double, 3>& right) {
  const double sum = got.x + got.y + got.z;
  return std::isnan(sum) ? INFINITY
                         : std::max({std::abs(got.x - right[0]), std::abs(got.y - right[1]),
                                     std::abs(got.z - right[2])});
}

class Judge {
 public:
  Judge(const Mesh& mesh, const Query& query, const Result& result, size_t item)
      : mesh_(mesh),
        query_(query),
        result_(result),
        item_(item),
        kind_(KindOf(query)),
        values_(HasHeights(kind_) ? result.heights : result.distances) {
    if (const auto* nearest = std::get_if<Nearest>(&query.kind)) most_ = nearest->max_distance;
    if (const auto* ground = std::get_if<Ground>(&query.kind)) {
      const float height =
          mesh.up_axis == UpAxis::kY ? ground->points[item].y : ground->points[item].z;
      least_ = height - ground->max_drop;
      most_ = height + ground->step_up;
    }
  }

  std::string Fault(const ExactScan& scan) const {
    const std::map<int32_t, TrueHit> hits = scan.Hits(query_, item_);
    const Outcome outcome = result_.outcomes[item_];
    const auto chosen = hits.find(outcome.triangle());
    if (!outcome.is_miss() && chosen == hits.end())
      return fmt::format("{} is no hit", outcome.triangle());
    const auto* raycast = std::get_if<Raycast>(&query_.kind);
    const bool any_will_do = raycast != nullptr && raycast->any_hit && outcome.is_hit();
    for (const auto& [triangle, hit] : hits) {
      if (any_will_do || !IsSurelyInRange(triangle, hit)) continue;
      const double slack =
          values_.empty() ? 0 : std::max(Tolerance(triangle), Tolerance(outcome.triangle()));
      if (outcome.is_miss() || chosen->second.rank > hit.rank + slack) {
        return fmt::format("{} is better than {}", triangle, outcome.triangle());
      }
    }
    if (outcome.is_miss()) {
      return values_.empty() || std::bit_cast<uint32_t>(values_[item_]) == 0x7FC00000
                 ? ""
                 : "a miss has a value";
    }
    return FaultInHit(scan, outcome.triangle(), chosen->second);
  }

 private:
  Vec3 Corner(int32_t triangle, int corner) const {
    return mesh_.vertices[mesh_.triangles[triangle][corner]];
  }

  double Tolerance(int32_t triangle) const {
    double largest = 0;
    for (const float coordinate :
         Coordinates(query_).subspan(item_ * FloatsPerItem(kind_), FloatsPerItem(kind_))) {
      largest = std::max<double>(largest, std::abs(coordinate));
    }
    for (int i = 0; triangle >= 0 && i < 3; ++i)
      largest = std::max(largest, Gap(Corner(triangle, i), {}));
    return 1e-6 * largest + 0x1p-149;
  }

  // A point on the mesh and a level floor leave no room for doubt.
  bool IsSurelyInRange(int32_t triangle, const TrueHit& hit) const {
    const auto height = [&](int i) {
      return mesh_.up_axis == UpAxis::kY ? Corner(triangle, i).y : Corner(triangle, i).z;
    };
    const bool exact =
        kind_ == Kind::kGround ? height(0) == height(1) && height(1) == height(2) : hit.value == 0;
    const double doubt = exact ? 0 : Tolerance(triangle);
    return hit.value >= least_ + doubt && hit.value <= most_ - doubt;
  }

  std::string FaultInHit(const ExactScan& scan, int32_t triangle, const TrueHit& hit) const {
    const double tolerance = Tolerance(triangle);
    if (!values_.empty()) {
      const float value = values_[item_];
      const bool near =
          std::abs(value - hit.value) <= (hit.value == 0 && HasDistances(kind_) ? 0 : tolerance);
      if (!near || value < least_ || value > most_)
        return fmt::format("the value is {}, not {}", value, hit.value);
    }
    return FaultInDetails(mesh_, scan, query_.details, result_, item_, hit.position, tolerance);
  }

  const Mesh& mesh_;
  const Query& query_;
  const Result& result_;
  size_t item_;
  Kind kind_;
  const std::vector<float>& values_;
  float least_ = -INFINITY;
  float most_ = INFINITY;
};

}  // namespace

std::string FaultIn(const Mesh& mesh, const ExactScan& scan, const Query& query,
                    const Result& result, size_t item) {
  if (std::holds_alternative<Sweep>(query.kind))
    return FaultInSweep(mesh, scan, query, result, item);
  return Judge(mesh, query, result, item).Fault(scan);
}

std::string FaultInDetails(const Mesh& mesh, const ExactScan& scan, const Details& details,
                           const Result& result, size_t item, const std::array<double, 3>& position,
                           double tolerance) {
  const int32_t triangle = result.outcomes[item].triangle();
  const auto corner = [&](int i) { return mesh.vertices[mesh.triangles[triangle][i]]; };
  if (details.groups &&
      result.groups[item] !=
          (mesh.groups.empty() ? 0 : static_cast<int32_t>(mesh.groups[triangle]))) {
    return "wrong group";
  }
  if (details.normals && Gap(result.normals[item], scan.UnitNormal(triangle)) > 1e-5)
    return "wrong normal";
  if (details.positions && Gap(result.positions[item], position) > tolerance)
    return "wrong position";
  if (details.weights) {
    const Vec3 w = result.weights[item];
    const auto blend = [&](float Vec3::*axis) {
      return static_cast<float>(double{w.x} * corner(0).*axis + double{w.y} * corner(1).*axis +
                                double{w.z} * corner(2).*axis);
    };
    const bool leads_there =
        Gap({blend(&Vec3::x), blend(&Vec3::y), blend(&Vec3::z)}, position) <= 2 * tolerance;
    if (!leads_there || std::abs(w.x + w.y + w.z - 1) > 1e-5 || std::min({w.x, w.y, w.z}) < 0)
      return "wrong weights";
  }
  return "";
}

std::string BitsOf(const Result& result) {
  return BitsOfEntries(result, 0, result.outcomes.size());
}

std::string BitsOfEntries(const Result& result, size_t first, size_t count) {
  std::string bits;
  ForEachColumn(kAllColumns, [&](const auto& column) {
    const auto& entries = result.*column.owner;
    if (!entries.empty())
      bits.append(reinterpret_cast<const char*>(&entries[first]), count * sizeof(entries[0]));
  });
  return bits;
}

void Digest(std::span<const std::byte> bytes, uint64_t& digest) {
  for (const std::byte byte : bytes) digest = (digest ^ static_cast<uint8_t>(byte)) * 0x100000001B3;
}

}  // namespace trihit::testing
