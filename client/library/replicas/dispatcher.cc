#include "client/library/replicas/dispatcher.h"

#include <algorithm>
#include <tuple>

#include "client/library/requests/exchange.h"

namespace trihit::internal {
namespace {

// After this long a replica gets requests for what it lacked again, in case it has caught up.
constexpr Duration kMemoryOfLack = std::chrono::seconds(1);

Status Shed() {
  return {StatusCode::kDeadlineExceeded,
          "the request was not sent, since the servers' latest answers show that it would be late; "
          "send less, allow more time, or add replicas"};
}

bool HasDeclined(const PoolMember& member, Call& call) {
  return std::ranges::count(call.history().declined_by, member.link->endpoint().address) > 0;
}

bool IsKnownToLack(const PoolMember& member, Call& call, TimePoint now) {
  return now < member.lacks_until &&
         std::ranges::any_of(call.exchange().MeshKeys(),
                             [&](size_t key) { return member.lacks.contains(key); });
}

}  // namespace

TimePoint Dispatcher::Dispatch(std::span<PoolMember> members, TimePoint now) {
  for (PoolMember& member : members) CollectDeclined(member, now);
  TimePoint next = SendQueued(members, now);
  std::erase_if(declined_, [&](const auto& call) { return Retry(members, call, now); });
  for (const auto& call : declined_) next = std::min(next, call->history().waits_until);
  return next;
}

void Dispatcher::FinishAll(const Status& status) {
  for (CallQueue* calls : {&declined_, &queue_}) {
    for (const std::shared_ptr<Call>& call : *calls) call->Finish(status);
    calls->clear();
  }
}

void Dispatcher::CollectDeclined(PoolMember& member, TimePoint now) {
  QueryStream* const stream = member.link->stream();
  while (std::shared_ptr<Call> call = stream != nullptr ? stream->TakeDeclined() : nullptr) {
    for (const size_t key : call->exchange().TakeLackedKeys()) {
      if (now >= member.lacks_until) {
        member.lacks.clear();
        member.lacks_until = now + kMemoryOfLack;
      }
      member.lacks.insert(key);
    }
    call->history().declined_by.push_back(member.link->endpoint().address);
    call->history().waits_until = now + (call->deadline() - now) / 2;
    declined_.push_back(std::move(call));
  }
}

// Returns false if the call has to wait. Every replica is asked, even one that is known to lack the
// mesh, since kNotFound must mean that none has it.
bool Dispatcher::Retry(std::span<PoolMember> members, const std::shared_ptr<Call>& call,
                       TimePoint now) {
  if (call->ended()) return true;
  const Choice choice = Choose(members, *call, now);
  const Status& refusal = call->history().refusal;
  const auto may_have_it = [&](const PoolMember& member) {
    return member.listed && !HasDeclined(member, *call) &&
           (member.link->is_new() || member.stream() != nullptr);
  };
  if (choice.stream != nullptr && (choice.fits || refusal.ok())) {
    Send(choice, call);
  } else if (!refusal.ok()) {
    call->Finish(refusal);
  } else if (now < call->history().waits_until && std::ranges::any_of(members, may_have_it)) {
    return false;
  } else {
    call->exchange().CompleteAsKept();
    call->Finish({});
  }
  return true;
}

// A call that does not fit stays while the forecast may yet change. It is shed once a later one
// would go past it, or if the replica is to be left alone until its deadline.
TimePoint Dispatcher::SendQueued(std::span<PoolMember> members, TimePoint now) {
  for (; !queue_.empty(); queue_.pop_front()) {
    std::shared_ptr<Call>& call = queue_.front();
    if (call->ended() || now >= call->deadline()) continue;
    if (!call->history().declined_by.empty()) {
      declined_.push_back(std::move(call));
      continue;
    }
    const Choice choice = Choose(members, *call, now);
    // A short wait for the best replica is better than a slow one.
    if (choice.stream == nullptr || choice.stream->writing()) return kNever;
    const LatencyForecast& forecast = choice.stream->forecast();
    const size_t ahead = choice.stream->unanswered_count();
    const bool backs_off = now < forecast.backs_off_until();
    // Only an answer corrects a forecast, so an idle stream gets the latest call in any case.
    const bool is_probe = ahead == 0 && !backs_off;
    const TimePoint latest = queue_.back()->deadline();
    const bool is_overtaken = forecast.Fits(now, latest, ahead) &&
                              (ahead > 0 || latest - now <= LatencyForecast::kPatient);
    if (choice.fits || (is_probe && !is_overtaken)) {
      Send(choice, std::move(call));
    } else if (is_overtaken || forecast.backs_off_until() >= call->deadline()) {
      call->Finish(Shed());
    } else {
      return backs_off ? forecast.backs_off_until() : kNever;
    }
  }
  return kNever;
}

Dispatcher::Choice Dispatcher::Choose(std::span<PoolMember> members, Call& call,
                                      TimePoint now) const {
  Choice best;
  std::tuple<bool, bool, bool, size_t, bool> least_cost;
  for (size_t step = 0; step < members.size(); ++step) {
    const size_t i = (next_member_ + step) % members.size();
    QueryStream* const stream = members[i].stream();
    if (stream == nullptr || stream->IsBehind(now) || HasDeclined(members[i], call)) continue;
    const LatencyForecast& forecast = stream->forecast();
    const bool fits = forecast.Fits(now, call.deadline(), stream->unanswered_count());
    const bool backs_off = !fits && now < forecast.backs_off_until();
    const std::tuple cost(IsKnownToLack(members[i], call, now), backs_off,
                          !fits && stream->unanswered_count() > 0, stream->unanswered_count(),
                          stream->writing());
    if (best.stream == nullptr || cost < least_cost) {
      best = {stream, i, fits};
      least_cost = cost;
    }
  }
  return best;
}

void Dispatcher::Send(const Choice& choice, std::shared_ptr<Call> call) {
  next_member_ = choice.member + 1;
  choice.stream->Send(std::move(call));
}

}  // namespace trihit::internal
