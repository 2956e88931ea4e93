// Finds what is wrong with a mesh itself: where a player can fall through, and which triggers
// cannot fire. docs/checking.md gives the rules.

#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "trihit/mesh.h"
#include "trihit/query.h"
#include "trihit/status.h"

namespace trihit::check {

// These are in the order of their rank, and of kFlawNames.
enum class Flaw {
  kHole,
  kGap,
  kOpenGroup,
  kSplitGroup,
  kNoVolume,
  kTJunction,
  kFlipped,
  kDuplicate,
  kZeroArea
};
inline constexpr auto kFlawNames =
    std::to_array<std::string_view>({"hole", "gap", "open-group", "split-group", "no-volume",
                                     "t-junction", "flipped", "duplicate", "zero-area"});

struct Finding {
  Flaw flaw;
  // Whether something can leak or a trigger cannot fire. The rest is harmless.
  bool is_fault;
  Vec3 at;
  uint32_t triangle;
  // A sentence that follows the group's name.
  std::string detail;
  // An area or a width. It ranks findings of one flaw.
  double size = 0;
  // Whether Ground at `at` misses, however far down it looks.
  bool is_bottomless = false;
};

struct Options {
  // Only the groups that this sees are checked.
  Filter filter = {};
  // The widest gap between floors that counts as a mistake. The default suits a level in metres.
  std::optional<float> max_gap = {};
};

// Returns the findings, with the worst first.
StatusOr<std::vector<Finding>> CheckMesh(const Mesh& mesh, const Options& options = {});

// Returns only the faults of groups that look like triggers. It skips large groups, so it is quick.
std::vector<Finding> CheckTriggers(const Mesh& mesh, const Filter& filter = {});

}  // namespace trihit::check
