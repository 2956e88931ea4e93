#include "client/load/workload/moving_scene.h"

#include <algorithm>
#include <cmath>
#include <set>

#include "client/common/bounds.h"
#include "client/common/quantities.h"
#include "proto/base/errors.h"
#include "proto/model/contract_limits.h"

namespace trihit::load {
namespace {

constexpr double kRadiusOverSize = 0.1;
constexpr double kRadiansPerTick = 1.0 / 60;
// Multiples of this angle never repeat, and spread evenly around a circle.
constexpr double kGoldenAngle = 2.399963229728653;

// Returns, for each instance, whether it moves.
std::vector<bool> PickMovers(double percent, const Scene& scene,
                             const std::set<uint32_t>& skipped) {
  std::vector<uint32_t> candidates;
  uint32_t count = 0;
  for (const Placement& placement : scene.placements) {
    for (const Transform& transform : placement.transforms) {
      if (transform != Transform() && !skipped.contains(count)) candidates.push_back(count);
      ++count;
    }
  }
  const auto wanted = static_cast<size_t>(std::ceil(percent * candidates.size() / 100));
  std::vector<bool> moves(count);
  for (size_t i = 0; i < wanted; ++i) moves[candidates[i * candidates.size() / wanted]] = true;
  return moves;
}

}  // namespace

StatusOr<size_t> SetMoversApart(double percent, Scene& scene, std::vector<uint32_t>& skipped) {
  const std::vector<bool> moves = PickMovers(percent, scene, {skipped.begin(), skipped.end()});
  const size_t movers = std::ranges::count(moves, true);
  if (percent > 0 && movers == 0) {
    return MakeError(StatusCode::kFailedPrecondition,
                     "--moving needs an instance that is placed with a transform and not skipped; "
                     "one with no transform is the level, and stands still");
  }
  std::vector<Placement> still;
  std::vector<Placement> moving;
  std::vector<uint32_t> new_numbers;
  uint32_t still_count = 0;
  for (const Placement& placement : scene.placements) {
    Placement stays = {placement.mesh, {}, placement.mesh_version};
    Placement goes = stays;
    for (const Transform& transform : placement.transforms) {
      const bool is_mover = moves[new_numbers.size()];
      (is_mover ? goes : stays).transforms.push_back(transform);
      new_numbers.push_back(is_mover ? UINT32_MAX : still_count++);
    }
    if (!stays.transforms.empty() || goes.transforms.empty()) still.push_back(std::move(stays));
    if (!goes.transforms.empty()) moving.push_back(std::move(goes));
  }
  if (still.size() + moving.size() > kMaxPlacements) {
    return MakeError(StatusCode::kResourceExhausted,
                     "with the moving instances set apart, the scene has more than {} placements; "
                     "list the instances of each mesh in one",
                     FormatCount(kMaxPlacements));
  }
  scene.placements = std::move(still);
  scene.placements.insert(scene.placements.end(), moving.begin(), moving.end());
  for (uint32_t& instance : skipped) instance = new_numbers[instance];
  return movers;
}

MovingScene::MovingScene(Scene scene, size_t movers, const FlatScene& flat)
    : scene_(std::move(scene)),
      first_triangles_(flat.first_triangles),
      side_axis_(3 - UpIndex(flat.mesh)) {
  const size_t still = InstanceCount(scene_) - movers;
  size_t count = 0;
  for (const Placement& placement : scene_.placements) {
    for (const auto& [rows] : placement.transforms) {
      const size_t instance = count++;
      if (instance < still) continue;
      const auto triangles = flat.mesh.triangles.begin();
      const auto [low, high] = BoundsOf(flat.mesh, {triangles + first_triangles_[instance],
                                                    triangles + first_triangles_[instance + 1]});
      const double radius = kRadiusOverSize * Distance(ToPoint(low), ToPoint(high));
      const double angle = kGoldenAngle * instance;
      movers_.push_back(
          {{rows[3], rows[7], rows[11]}, {radius * std::cos(angle), radius * std::sin(angle)}});
      largest_radius_ = std::max(largest_radius_, radius);
    }
  }
}

std::array<float, 3> MovingScene::TranslationOf(const Mover& mover, double cosine,
                                                double sine) const {
  Point at = mover.centre;
  at[0] += cosine * mover.arm[0] - sine * mover.arm[1];
  at[side_axis_] += sine * mover.arm[0] + cosine * mover.arm[1];
  return {static_cast<float>(at[0]), static_cast<float>(at[1]), static_cast<float>(at[2])};
}

void MovingScene::Pose(double phase, Scene& scene) const {
  if (scene.placements.empty()) scene = scene_;
  const double cosine = std::cos(phase);
  const double sine = std::sin(phase);
  // The movers fill the last placements.
  auto placement = scene.placements.rbegin();
  for (size_t end = movers_.size(); end > 0; ++placement) {
    end -= placement->transforms.size();
    size_t mover = end;
    for (auto& [rows] : placement->transforms) {
      const std::array translation = TranslationOf(movers_[mover++], cosine, sine);
      for (size_t axis = 0; axis < 3; ++axis) rows[4 * axis + 3] = translation[axis];
    }
  }
}

const MovingScene::Mover* MovingScene::MoverOf(uint32_t triangle) const {
  if (movers_.empty()) return nullptr;
  const size_t still = first_triangles_.size() - 1 - movers_.size();
  return triangle < first_triangles_[still] ? nullptr : &movers_[InstanceOf(triangle) - still];
}

double MovingScene::RadiusOf(uint32_t triangle) const {
  const Mover* mover = MoverOf(triangle);
  return mover == nullptr ? 0 : std::hypot(mover->arm[0], mover->arm[1]);
}

Point MovingScene::OffsetOf(uint32_t triangle, double phase) const {
  const Mover* mover = MoverOf(triangle);
  if (mover == nullptr) return {};
  const auto [x, y, z] = TranslationOf(*mover, std::cos(phase), std::sin(phase));
  return Moved({x, y, z}, mover->centre, -1);
}

size_t MovingScene::InstanceOf(uint32_t triangle) const {
  if (first_triangles_.empty()) return 0;
  return std::ranges::upper_bound(first_triangles_, triangle) - first_triangles_.begin() - 1;
}

uint32_t MovingScene::TriangleOf(const Result& result, size_t entry) const {
  const auto triangle = static_cast<uint32_t>(result.outcomes[entry].triangle());
  if (first_triangles_.empty()) return triangle;
  const auto instance = static_cast<size_t>(result.instances[entry]);
  if (instance >= first_triangles_.size() - 1) return UINT32_MAX;
  const uint32_t first = first_triangles_[instance];
  return triangle < first_triangles_[instance + 1] - first ? first + triangle : UINT32_MAX;
}

double PhaseOf(uint32_t client, int64_t tick) {
  return kGoldenAngle * client + kRadiansPerTick * static_cast<double>(tick);
}

}  // namespace trihit::load
