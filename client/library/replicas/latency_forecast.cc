#include "client/library/replicas/latency_forecast.h"

#include <algorithm>

namespace trihit::internal {
namespace {

// For this long after a miss, a request must fit in half its time. Otherwise a flood would keep the
// line just long enough for every second request to be late.
constexpr Duration kWaryTime = std::chrono::seconds(1);

constexpr Duration kLongestBackoff = std::chrono::seconds(1);

}  // namespace

void LatencyForecast::Add(const Answer& answer) {
  const Duration latency = answer.received - answer.sent;
  transit_ = std::clamp(latency - answer.in_server, Duration(0), transit_);
  if (!answer.refused) {
    per_request_[1] = per_request_[0];
    per_request_[0] = (latency - transit_) / static_cast<int64_t>(answer.ahead + 1);
  }
  if (!answer.refused && answer.received < answer.deadline) {
    backoff_ -= backoff_ / 4;
    return;
  }
  wary_until_ = answer.received + kWaryTime;
  const Duration timeout = answer.deadline - answer.sent;
  if ((answer.ahead > 0 && !answer.refused) || timeout > kPatient) return;
  // The first three misses cost no further request, since any machine stalls now and then.
  backoff_ = std::clamp(2 * backoff_, timeout / 4, kLongestBackoff);
  backs_off_until_ = answer.received + Jittered(backoff_) - timeout;
  missed_timeout_ = timeout;
}

bool LatencyForecast::Fits(TimePoint now, TimePoint deadline, size_t ahead) const {
  const Duration time_left = deadline - now;
  if (time_left > kPatient || transit_ == Duration::max()) return true;
  if (now < backs_off_until_ && time_left < 4 * missed_timeout_) return false;
  const Duration in_line = std::ranges::min(per_request_) * static_cast<int64_t>(ahead + 1);
  return transit_ + in_line * (now < wary_until_ ? 2 : 1) < time_left;
}

}  // namespace trihit::internal
