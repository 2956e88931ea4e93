#include "client/library/replicas/replica_pool.h"

#include <algorithm>

#include "proto/base/errors.h"

namespace trihit::internal {
namespace {

using std::chrono_literals::operator""ms;

constexpr Duration kLookupInterval = 3000ms;
// A server may come back under a new address.
constexpr Duration kLookupIntervalInOutage = 500ms;
constexpr size_t kMaxCausesShown = 3;

Status Destroyed() { return {StatusCode::kCancelled, "the client was destroyed"}; }

}  // namespace

ReplicaPool::ReplicaPool(EventLoop& loop, std::shared_ptr<InFlight> in_flight,
                         std::shared_ptr<const Dialer> dialer,
                         const std::vector<Address>& addresses)
    : loop_(loop), in_flight_(std::move(in_flight)), dialer_(std::move(dialer)) {
  for (const Address& address : addresses) {
    Source& source = sources_.emplace_back(Source{.address = address});
    if (address.endpoint) {
      source.endpoints = {*address.endpoint};
      source.next_lookup = kNever;
    } else {
      source.lookup = MakeError(StatusCode::kUnavailable, "still looking up {}", address.host);
    }
  }
  MatchMembersToSources();
}

void ReplicaPool::Enqueue(std::shared_ptr<Call> call) {
  if (closed_) return call->Finish(Destroyed());
  CallQueue& queue = dispatcher_.queue();
  // Calls that ended behind one with a distant deadline must not pile up.
  if (queue.size() / 2 >= in_flight_->max_in_flight()) {
    std::erase_if(queue, [](const std::shared_ptr<Call>& queued) { return queued->ended(); });
  }
  call->WatchDeadline();
  queue.push_back(std::move(call));
  Update();
}

void ReplicaPool::Close() {
  closed_ = true;
  if (timer_) loop_.CancelTimer(*std::exchange(timer_, std::nullopt));
  for (const PoolMember& member : members_) member.link->Close(Destroyed());
  members_.clear();
  dispatcher_.FinishAll(Destroyed());
}

void ReplicaPool::Update() {
  const TimePoint now = Clock::now();
  // This comes first, so that the timer set below covers the streams that get calls now.
  TimePoint next = dispatcher_.Dispatch(members_, now);
  CallQueue& queue = dispatcher_.queue();
  const size_t queued = queue.size();
  for (const PoolMember& member : members_) next = std::min(next, member.link->Update(now, queue));
  if (queue.size() > queued) return Update();
  std::erase_if(members_, [](const PoolMember& member) {
    const QueryStream* stream = member.link->stream();
    return !member.listed && (stream == nullptr || stream->unanswered_count() == 0);
  });
  ReportOutage();
  for (size_t i = 0; i < sources_.size(); ++i) {
    TimePoint& next_lookup = sources_[i].next_lookup;
    if (!connected_ && next_lookup != kNever) {
      next_lookup = std::min(next_lookup, now + kLookupIntervalInOutage);
    }
    if (now >= next_lookup) LookUp(i);
    next = std::min(next, next_lookup);
  }
  UpdateBy(next);
}

void ReplicaPool::LookUp(size_t source) {
  sources_[source].next_lookup = kNever;
  loop_.Offload(
      EventLoop::BlockingJob::kLookUp,
      [weak_self = weak_from_this(), source, address = sources_[source].address]() -> Task {
        return [weak_self, source, endpoints = Resolve(address)] {
          if (const auto self = weak_self.lock()) self->OnLookedUp(source, endpoints);
        };
      });
}

void ReplicaPool::OnLookedUp(size_t source, const StatusOr<std::vector<Endpoint>>& endpoints) {
  if (closed_) return;
  sources_[source].next_lookup = Clock::now() + kLookupInterval;
  sources_[source].lookup = endpoints.status();
  // If the lookup has failed, the replicas found before probably still work.
  if (endpoints.ok()) sources_[source].endpoints = *endpoints;
  MatchMembersToSources();
  Update();
}

void ReplicaPool::MatchMembersToSources() {
  for (PoolMember& member : members_) member.listed = false;
  for (const Source& source : sources_) {
    for (const Endpoint& endpoint : source.endpoints) {
      const auto known = std::ranges::find_if(members_, [&](const PoolMember& member) {
        return member.link->endpoint().address == endpoint.address;
      });
      if (known != members_.end()) {
        known->listed = true;
      } else {
        members_.push_back(
            {std::make_shared<ReplicaLink>(loop_, dialer_, endpoint, [this] { Update(); })});
      }
    }
  }
}

void ReplicaPool::ReportOutage() {
  const bool was_connected = connected_;
  connected_ = std::ranges::any_of(
      members_, [](const PoolMember& member) { return member.link->stream() != nullptr; });
  if (connected_) {
    if (!was_connected) in_flight_->set_outage({});
    return;
  }

  std::vector<Status> causes;
  causes.reserve(members_.size());
  for (const PoolMember& member : members_) causes.push_back(member.link->Diagnose());
  for (const Source& source : sources_) {
    if (source.endpoints.empty()) causes.push_back(source.lookup);
  }
  std::string message;
  for (size_t i = 0; i < std::min(causes.size(), kMaxCausesShown); ++i) {
    message += (i > 0 ? "; " : "") + causes[i].message();
  }
  if (causes.size() > kMaxCausesShown) {
    message += fmt::format("; and {} more", causes.size() - kMaxCausesShown);
  }
  const bool all_refuse = std::ranges::none_of(
      causes, [](const Status& cause) { return cause.code() == StatusCode::kUnavailable; });
  const Status outage(all_refuse ? causes.front().code() : StatusCode::kUnavailable, message);
  in_flight_->set_outage(outage);
  if (all_refuse) dispatcher_.FinishAll(outage);
}

// A timer that comes too early does no harm, so a steady tick seldom has to move it.
void ReplicaPool::UpdateBy(TimePoint time) {
  if (time >= (timer_ ? (*timer_)->first : kNever)) return;
  if (timer_) loop_.CancelTimer(*timer_);
  timer_ = loop_.StartTimer(time, [this] {
    timer_.reset();
    Update();
  });
}

}  // namespace trihit::internal
