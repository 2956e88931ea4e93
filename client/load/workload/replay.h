#pragma once

#include <string>
#include <vector>

#include "proto/model/query_kind.h"
#include "trihit/status.h"

namespace trihit::load {

// Replayed points are held in memory, so that reading them costs a tick nothing.
inline constexpr size_t kMaxReplayRows = 10'000'000;

// Reads a table with the columns that `kind` takes, from standard input if `path` is "-". A point
// becomes a segment's start.
StatusOr<std::vector<Segment>> ReadReplay(const std::string& path,
                                          const std::vector<std::string>& columns, Kind kind,
                                          UpAxis up_axis);

}  // namespace trihit::load
