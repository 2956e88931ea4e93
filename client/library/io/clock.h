#pragma once

#include <grpc/support/time.h>

#include <algorithm>
#include <chrono>
#include <random>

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

// Returns from half of `wait` to all of it, so that a server's many clients do not all come back at
// the same instant.
inline Duration Jittered(Duration wait) {
  thread_local std::minstd_rand random(std::random_device{}());
  return Duration(std::uniform_int_distribution(wait.count() / 2, wait.count())(random));
}

}  // namespace trihit::internal
