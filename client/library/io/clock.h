#pragma once

#include <grpc/support/time.h>

#include <algorithm>
#include <chrono>

namespace trihit::internal {

using Clock = std::chrono::steady_clock;
using Duration = std::chrono::nanoseconds;
using TimePoint = Clock::time_point;

inline constexpr TimePoint kNever = TimePoint::max();

// Clamps the timeout, so that even with Duration::max() the result is safe to add to.
inline TimePoint DeadlineAfter(Duration timeout) {
  return Clock::now() + std::clamp<Duration>(timeout, Duration::zero(), std::chrono::years(10));
}

// Uses gRPC's monotonic clock, so that setting the date moves no deadline.
inline gpr_timespec ToGrpcDeadline(TimePoint time) {
  if (time == kNever) return gpr_inf_future(GPR_CLOCK_MONOTONIC);
  const TimePoint now = Clock::now();
  if (time <= now) return gpr_time_0(GPR_CLOCK_MONOTONIC);
  return gpr_time_add(gpr_now(GPR_CLOCK_MONOTONIC),
                      gpr_time_from_nanos(Duration{time - now}.count(), GPR_TIMESPAN));
}

}  // namespace trihit::internal
