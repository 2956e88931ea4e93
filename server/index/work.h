// Work is counted in units of about 10 ns. Each node, leaf or exact test takes about one.

#pragma once

#include <cstdint>
#include <functional>

namespace trihit {

// A long job hands this the work that it has done since the last call. It may suspend the job, and
// return on another thread. Once it returns false it always does, and the job gives up.
using ReportWork = std::function<bool(int64_t work)>;

// A job does about this much at most between two calls.
inline constexpr int64_t kWorkBetweenReports = 2048;

// An empty `report` lets a job run to its end.
inline bool GoesOn(const ReportWork& report, int64_t work) { return !report || report(work); }

}  // namespace trihit
