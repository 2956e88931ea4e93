#include "client/library/requests/in_flight.h"

#include "client/library/requests/exchange.h"
#include "proto/base/errors.h"

namespace trihit::internal {
namespace {

// This is enough for a steady pipeline. The buffers of a burst are freed.
constexpr size_t kMaxSpareExchanges = 8;

}  // namespace

InFlight::InFlight(size_t max_in_flight)
    : max_in_flight_(max_in_flight),
      outage_(StatusCode::kUnavailable, "no server has been reached yet") {}

InFlight::~InFlight() = default;

Status InFlight::AcquireSlot() {
  size_t count = used_slots_.load();
  while (count < max_in_flight_) {
    if (used_slots_.compare_exchange_weak(count, count + 1)) return {};
  }
  return MakeError(StatusCode::kResourceExhausted,
                   "{} requests are already in flight; wait for one, or raise max_in_flight",
                   count);
}

std::unique_ptr<Exchange> InFlight::TakeExchange() {
  const MutexLock lock(mutex_);
  if (spare_exchanges_.empty()) return std::make_unique<Exchange>();
  std::unique_ptr<Exchange> exchange = std::move(spare_exchanges_.back());
  spare_exchanges_.pop_back();
  return exchange;
}

void InFlight::ReturnExchange(std::unique_ptr<Exchange> exchange) {
  if (exchange->part_count() > 1) return;
  const MutexLock lock(mutex_);
  if (spare_exchanges_.size() < kMaxSpareExchanges) spare_exchanges_.push_back(std::move(exchange));
}

Status InFlight::outage() const {
  const MutexLock lock(mutex_);
  return outage_;
}

void InFlight::set_outage(Status outage) {
  const MutexLock lock(mutex_);
  outage_ = std::move(outage);
}

}  // namespace trihit::internal
