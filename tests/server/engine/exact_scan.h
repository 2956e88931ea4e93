// The right answers, from trying every triangle in exact rational arithmetic. Shares no code with
// the engine.

#pragma once

#include <array>
#include <map>
#include <memory>

#include "trihit/mesh.h"
#include "trihit/query.h"

namespace trihit::testing {

struct TrueHit {
  // The distance or height.
  double value = 0;
  std::array<double, 3> position = {};
  // The least wins: the index, the distance, or the height negated.
  double rank = 0;
};

class ExactScan {
 public:
  explicit ExactScan(const Mesh& mesh);
  ~ExactScan();

  // Every triangle that the query sees and that one item hits, by index. It leaves Nearest's
  // max_distance and Ground's window to the caller, since those are about rounded values.
  // Throws for Sweep and Move, which have no single right answer.
  std::map<int32_t, TrueHit> Hits(const Query& query, size_t item) const;

  // Whether the triangle exists, has an area and passes the filter.
  bool Sees(const Filter& filter, size_t triangle) const;
  std::array<double, 3> UnitNormal(size_t triangle) const;
  uint32_t degenerate_count() const;
  bool IsClosed(uint32_t group) const;

 private:
  class Scan;
  std::unique_ptr<Scan> scan_;
};

}  // namespace trihit::testing
