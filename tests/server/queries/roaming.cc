#include "tests/server/queries/roaming.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "tests/server/queries/move_judge.h"
#include "tests/support/meshes/generated.h"
#include "tests/support/meshes/random.h"
#include "trihit/engine.h"

namespace trihit::testing {
namespace {

// A lattice of walls, turned about the vertical, with a floor below the level and a lid above it.
class Cage {
 public:
  using Cell = std::array<double, 3>;

  Cage(const Mesh& level, double margin) : up_(level.up_axis) {
    Xyz low = Along(level.vertices[0]), high = low;
    for (const Vec3& vertex : level.vertices) {
      const Xyz p = Along(vertex);
      low = {std::min(low.x, p.x), std::min(low.y, p.y), std::min(low.z, p.z)};
      high = {std::max(high.x, p.x), std::max(high.y, p.y), std::max(high.z, p.z)};
    }
    low_ = low - Xyz{margin, margin, margin};
    const Xyz size = high - low + Xyz{margin, margin, margin} * 2;
    cell_size_ = {size.x / kCellsASide, size.y, size.z / kCellsASide};
  }

  Mesh Walls() const {
    Mesh mesh = {.up_axis = up_};
    for (int x = 0; x < kCellsASide; ++x) {
      for (int z = 0; z < kCellsASide; ++z) {
        const auto at = static_cast<float>(x), across = static_cast<float>(z);
        Mesh cell = Box({at, 0, across}, {at + 1, 1, across + 1});
        for (Vec3& v : cell.vertices) {
          const Xyz p = low_ + Xyz{v.x * cell_size_.x, v.y * cell_size_.y, v.z * cell_size_.z};
          v = FromYUp({kCos * p.x - kSin * p.z, p.y, kSin * p.x + kCos * p.z}, up_).Rounded();
        }
        AddGroup(mesh, cell, fmt::format("{} {}", x, z));
      }
    }
    return mesh;
  }

  Cell CellOf(const Vec3& centre) const {
    const Xyz p = Along(centre) - low_;
    return {std::floor(p.x / cell_size_.x), std::floor(p.y / cell_size_.y),
            std::floor(p.z / cell_size_.z)};
  }

 private:
  static constexpr int kCellsASide = 4;
  static constexpr double kCos = 0.96, kSin = 0.28;

  Xyz Along(const Vec3& v) const {
    const Xyz p = ToYUp(Xyz::Of(v), up_);
    return {kCos * p.x + kSin * p.z, p.y, kCos * p.z - kSin * p.x};
  }

  UpAxis up_;
  Xyz low_, cell_size_;
};

Mesh WithCage(Mesh level, const Cage& cage) {
  if (level.group_names.empty()) {
    level.group_names = {"level"};
    level.groups.assign(level.triangles.size(), 0);
  }
  AddGroup(level, cage.Walls(), "cage");
  return level;
}

class Roamers {
 public:
  Roamers(const Mesh& level, const RoamingPlan& plan)
      : plan_(plan),
        level_(level),
        cage_(level, 2.0 * plan.body.height),
        engine_(*Engine::Create(WithCage(level, cage_))),
        judge_(engine_.mesh(), plan.body, plan.filter),
        random_(plan.seed),
        characters_(plan.characters),
        moves_(plan.characters) {
    solids_.skip_groups = plan.filter.skip_groups;
    solids_.skip_groups.emplace_back("cage");
    for (Character& character : characters_) character = Spawn();
    report_.mesh = engine_.mesh();
  }

  RoamingReport Run() && {
    for (size_t tick = 0; tick < plan_.ticks; ++tick) Tick();
    return std::move(report_);
  }

 private:
  // In radii a tick, squared.
  static constexpr double kGravity = 0.03;

  struct Character {
    Vec3 feet;
    // In radii a tick, with Y up.
    Xyz velocity;
    bool stands = false;
  };

  // On or above a random triangle, and often overlapping something.
  Character Spawn() {
    const Triangle& triangle = level_.triangles[random_.Below(level_.triangles.size())];
    const auto corner = [&](int k) { return Xyz::Of(level_.vertices[triangle[k]]); };
    const Xyz on_edge = corner(0) + (corner(1) - corner(0)) * random_.Between(0, 1);
    const Xyz on_face = on_edge + (corner(2) - on_edge) * random_.Between(0, 1);
    const Xyz lift = {0, random_.Between(-0.5, 2) * plan_.body.radius, 0};
    return {(on_face + FromYUp(lift, level_.up_axis)).Rounded(), Heading()};
  }

  // Spread evenly over the powers of two between the two given.
  double Magnitude(int least, int most) {
    const double mantissa = random_.Between(1, 2);
    return std::ldexp(mantissa, least + static_cast<int>(random_.Below(most - least)));
  }

  // The direction is drawn first, since compilers differ in the order of a product's operands.
  Xyz Scaled(const Xyz& direction, int least, int most) {
    return direction * Magnitude(least, most);
  }
  Xyz Heading() { return Scaled({random_.Within(1), 0, random_.Within(1)}, -5, 1); }

  Xyz NextStep(Character& character) {
    Xyz& velocity = character.velocity;
    const double rising = character.stands ? -kGravity : std::max(velocity.y - kGravity, -4.0);
    if (random_.Below(20) == 0) velocity = Heading();
    velocity.y = character.stands && random_.Below(15) == 0 ? Magnitude(-4, 0) : rising;
    switch (random_.Below(40)) {
      case 0:  // A dash along the ground.
        return Scaled({random_.Within(1), 0, random_.Within(1)}, 1, 9);
      case 1:  // A dash in any direction, of any length.
        return Scaled({random_.Within(1), random_.Within(1), random_.Within(1)}, -10, 12);
      case 2:
        return {0, -Magnitude(-10, 12), 0};
      case 3:
        return {};
      default:
        return velocity;
    }
  }

  Vec3 Centre(const Vec3& feet) const {
    return (Xyz::Of(feet) + FromYUp({0, plan_.body.height / 2.0, 0}, level_.up_axis)).Rounded();
  }

  // If so, rounding decides which side of it the centre is on.
  bool IsOnASurface(const Vec3& centre) const {
    const auto rounding = static_cast<float>(0x1p-23 * Xyz::Of(centre).Largest());
    const Query query = {.kind = Nearest{{&centre, 1}, rounding}, .filter = plan_.filter};
    return engine_.Run(query)->outcomes[0].is_hit();
  }

  void Tick() {
    for (size_t i = 0; i < moves_.size(); ++i) {
      Character& character = characters_[i];
      const Xyz step = FromYUp(NextStep(character) * plan_.body.radius, level_.up_axis);
      Vec3 wanted = (Xyz::Of(character.feet) + step).Rounded();
      for (float* value : {&wanted.x, &wanted.y, &wanted.z})
        *value = std::clamp(*value, -1e9F, 1e9F);
      moves_[i] = {character.feet, wanted};
    }
    Move move = plan_.body;
    move.segments = moves_;
    const Result result =
        *engine_.Run({.kind = move, .filter = plan_.filter, .details = kMoveDetails});
    std::vector<Vec3> centres;
    for (size_t i = 0; i < moves_.size(); ++i) {
      centres.push_back(Centre(moves_[i].start));
      centres.push_back(Centre(result.ends[i]));
    }
    const Result inside =
        *engine_.Run({.kind = Inside{centres}, .filter = solids_, .details = {.groups = true}});
    for (size_t i = 0; i < moves_.size(); ++i) {
      const Cage::Cell cell = cage_.CellOf(centres[2 * i]);
      report_.aimed_outside += cell != cage_.CellOf(Centre(moves_[i].end));
      std::string fault = judge_.FaultIn(moves_[i], characters_[i].stands, result, i);
      const bool crossed = cell != cage_.CellOf(centres[2 * i + 1]) ||
                           inside.groups[2 * i] != inside.groups[2 * i + 1];
      if (crossed && !IsOnASurface(centres[2 * i])) {
        const auto& [from, to] = moves_[i];
        fault = fmt::format("it passed through a wall, from ({}, {}, {}) toward ({}, {}, {})",
                            from.x, from.y, from.z, to.x, to.y, to.z);
      }
      if (!fault.empty() && ++report_.fault_count <= 5) report_.faults.push_back(fault);
      Apply(result, i);
    }
    if (plan_.record) report_.recorded.insert(report_.recorded.end(), moves_.begin(), moves_.end());
  }

  void Apply(const Result& result, size_t i) {
    const auto has = [&](Contact contact) { return (result.contacts[i] & contact) != 0; };
    Character& character = characters_[i];
    character.feet = result.ends[i];
    character.stands = result.outcomes[i].is_hit();
    if (has(kContactCeiling)) character.velocity.y = 0;
    ++report_.moves;
    report_.standing += character.stands;
    report_.walls += has(kContactWall);
    report_.ceilings += has(kContactCeiling);
    report_.pushed += has(kContactPushed);
    report_.stuck += has(kContactStuck);
    report_.cut_short += has(kContactCutShort);
    // Starting again now and then keeps the characters on the level, and off the cage's floor.
    if (has(kContactStuck) || random_.Below(100) == 0) character = Spawn();
  }

  const RoamingPlan& plan_;
  const Mesh& level_;
  const Cage cage_;
  const Engine engine_;
  const MoveJudge judge_;
  Filter solids_;
  Random random_;
  std::vector<Character> characters_;
  std::vector<Segment> moves_;
  RoamingReport report_;
};

}  // namespace

RoamingReport Roam(const Mesh& level, const RoamingPlan& plan) {
  return Roamers(level, plan).Run();
}

}  // namespace trihit::testing
