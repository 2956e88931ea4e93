#pragma once

#include <optional>

#include "api/check/topology.h"
#include "trihit/engine.h"

namespace trihit::check {

// Asks a Z-up mesh what lies just past the edge of a floor.
class FloorProbe {
 public:
  // What lies past one point of an edge.
  struct Beyond {
    // The first triangle at about the same height, within the widest gap.
    std::optional<uint32_t> triangle;
    // The farthest point before that triangle where nothing is at that height, if floats have one.
    std::optional<Point> miss;
  };

  struct Wall {
    uint32_t triangle;
    // How far past the edge it stands.
    double distance;
  };

  FloorProbe(Engine engine, double max_gap) : engine_(std::move(engine)), max_gap_(max_gap) {}

  // `outward` is level and has unit length. `ulp` is the spacing of floats around `start`.
  Beyond LookBeyond(const Point& start, const Point& outward, double ulp);
  std::optional<uint32_t> FloorAt(const Point& point);
  // Looks for a wall between the floor inside `start` and the point `miss`.
  std::optional<Wall> FindWall(const Point& start, const Point& outward, const Point& miss);
  // Returns how far a point that has no floor falls, or infinity.
  float DropAt(const Point& point);

 private:
  std::optional<uint32_t> Ask(const Query& query);
  // Floors that differ by more than this in height are not neighbours.
  float step() const { return static_cast<float>(10 * max_gap_); }

  Engine engine_;
  double max_gap_;
  Result result_;
};

}  // namespace trihit::check
