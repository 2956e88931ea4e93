#include "client/load/workload/request_generator.h"

#include <algorithm>
#include <cmath>

#include "client/load/workload/faults.h"

namespace trihit::load {
namespace {

const KnownAnswer* KnownAnswerAt(const Workload::Part& part, size_t place) {
  if (part.known_answers.empty() || place % kKnownAnswerInterval != 0) return nullptr;
  return &part.known_answers[place / kKnownAnswerInterval % part.known_answers.size()];
}

const std::vector<Segment>& SegmentsOf(const Workload& workload, const Workload::Part& part) {
  return part.own_segments.empty() ? workload.segments : part.own_segments;
}

// The ring is long enough to hold every point and every known answer.
size_t RingSize(const Workload& workload, const Workload::Part& part) {
  const size_t points = SegmentsOf(workload, part).size();
  if (part.known_answers.empty()) return points;
  return kKnownAnswerInterval *
         std::max(part.known_answers.size(),
                  (points + kKnownAnswerInterval - 2) / (kKnownAnswerInterval - 1));
}

const Segment& ItemAt(const Workload& workload, const Workload::Part& part, size_t place) {
  if (const KnownAnswer* known = KnownAnswerAt(part, place)) return known->segment;
  const size_t known_before = part.known_answers.empty() ? 0 : place / kKnownAnswerInterval + 1;
  const std::vector<Segment>& segments = SegmentsOf(workload, part);
  return segments[(place - known_before) % segments.size()];
}

void Append(const Segment& item, Kind kind, UpAxis up_axis, std::vector<float>& coordinates) {
  const std::array all = CoordinatesFor(kind, item, up_axis);
  for (size_t i = 0; i < FloatsPerItem(kind); ++i) coordinates.push_back(all[i]);
}

Tally::Counts CountOutcomes(std::span<const Outcome> outcomes, size_t entries_per_item) {
  Tally::Counts counts = {.points = outcomes.size() / entries_per_item};
  for (size_t entry = 0; entry < outcomes.size(); entry += entries_per_item) {
    counts.hits += outcomes[entry].is_hit();
    counts.invalid += outcomes[entry].is_invalid();
  }
  if (entries_per_item > 1)
    counts.later_hits = std::ranges::count_if(outcomes, &Outcome::is_hit) - counts.hits;
  return counts;
}

}  // namespace

void Tally::Add(const Tally& other) {
  for (size_t i = 0; i < kinds.size(); ++i) {
    kinds[i].points += other.kinds[i].points;
    kinds[i].hits += other.kinds[i].hits;
    kinds[i].invalid += other.kinds[i].invalid;
    kinds[i].later_hits += other.kinds[i].later_hits;
  }
  verified += other.verified;
  wrong += other.wrong;
  if (first_wrong.empty()) first_wrong = other.first_wrong;
}

Tally::Counts Tally::total() const {
  Counts sum;
  for (const Counts& kind : kinds) {
    sum = {sum.points + kind.points, sum.hits + kind.hits, sum.invalid + kind.invalid,
           sum.later_hits + kind.later_hits};
  }
  return sum;
}

RequestGenerator::RequestGenerator(const Workload& workload, uint32_t points_per_request)
    : workload_(workload) {
  const double points = points_per_request;
  double from = 0;
  for (const Workload::Part& part : workload.parts) {
    const bool last = &part == &workload.parts.back();
    // The cut is snapped to a binary grid, so that the sums in WindowOf are exact.
    const double to = last ? points : std::round((from + part.share * points) * 0x1p16) / 0x1p16;
    Track track = {.part = &part,
                   .ring_size = RingSize(workload, part),
                   .stride = static_cast<size_t>(std::ceil(to - from)),
                   .from = from,
                   .to = to};
    for (size_t place = 0; place < track.ring_size + track.stride; ++place) {
      Append(ItemAt(workload, part, place % track.ring_size), KindOf(part.query.query),
             workload.mesh.up_axis, track.coordinates);
    }
    if (KindOf(part.query.query) == Kind::kMove) move_track_ = tracks_.size();
    tracks_.push_back(std::move(track));
    from = to;
  }
}

RequestGenerator::Window RequestGenerator::WindowOf(const Track& track, uint64_t number) {
  // Shares seldom come out whole. Shifting all cuts by multiples of the golden ratio keeps each
  // request at its size, and gives every part its share in the long run.
  const double shift = static_cast<double>(number * 0x9E3779B97F4A7C15 >> 48) / 0x1p16;
  return {.first = number % track.ring_size * track.stride % track.ring_size,
          .count = static_cast<size_t>(track.to + shift) - static_cast<size_t>(track.from + shift)};
}

void RequestGenerator::Fill(uint64_t number, std::vector<MeshQuery>& request) const {
  for (size_t i = 0; i < tracks_.size(); ++i) {
    const Track& track = tracks_[i];
    if (i == request.size()) request.push_back(track.part->query);
    request[i].scene = workload_.scene.at_rest();
    const size_t floats = FloatsPerItem(KindOf(request[i].query));
    const auto [first, count] = WindowOf(track, number);
    SetCoordinates(request[i].query,
                   std::span(track.coordinates).subspan(first * floats, count * floats));
  }
}

void RequestGenerator::ForEachKnown(const Track& track, uint64_t number, double phase,
                                    const auto& visit) const {
  if (track.part->known_answers.empty()) return;
  const auto [first, count] = WindowOf(track, number);
  for (size_t item = (kKnownAnswerInterval - first % kKnownAnswerInterval) % kKnownAnswerInterval;
       item < count; item += kKnownAnswerInterval) {
    const KnownAnswer& known = *KnownAnswerAt(*track.part, (first + item) % track.ring_size);
    visit(AtPhase(known, workload_.scene, phase), item);
  }
}

void RequestGenerator::FillScene(uint64_t number, double phase, Snapshot& snapshot,
                                 std::vector<MeshQuery>& request) const {
  if (!workload_.scene.moves()) return;
  workload_.scene.Pose(phase, snapshot.scene);
  for (size_t i = 0; i < tracks_.size(); ++i) {
    request[i].scene = &snapshot.scene;
    if (tracks_[i].part->known_answers.empty()) continue;
    const Kind kind = KindOf(request[i].query);
    const std::span<const float> at_rest = Coordinates(request[i].query);
    std::vector<float>& coordinates = snapshot.coordinates[i];
    coordinates.assign(at_rest.begin(), at_rest.end());
    ForEachKnown(tracks_[i], number, phase, [&](const KnownAnswer& known, size_t item) {
      std::copy_n(CoordinatesFor(kind, known.segment, workload_.mesh.up_axis).begin(),
                  FloatsPerItem(kind), &coordinates[item * FloatsPerItem(kind)]);
    });
    SetCoordinates(request[i].query, coordinates);
  }
}

void RequestGenerator::ForEachPlayer(uint64_t number, const auto& visit) const {
  const Track& track = tracks_[move_track_];
  const bool has_known = !track.part->known_answers.empty();
  const auto [first, count] = WindowOf(track, number);
  size_t player = 0;
  for (size_t entry = 0; entry < count; ++entry) {
    if (!has_known || (first + entry) % kKnownAnswerInterval != 0) visit(player++, entry);
  }
}

void RequestGenerator::FillMoves(uint64_t number, Crowd& crowd, std::vector<Segment>& moves,
                                 std::vector<MeshQuery>& request) const {
  std::span<const Segment>& segments = std::get<Move>(request[move_track_].query.kind).segments;
  moves.assign(segments.begin(), segments.end());
  segments = moves;
  const auto lock = crowd.Lock();
  ForEachPlayer(number,
                [&](size_t player, size_t entry) { moves[entry] = crowd.NextMove(player); });
}

void RequestGenerator::ApplyMoves(uint64_t number, const Response& response, Crowd& crowd) const {
  const Result& result = *response.results[move_track_];
  const auto lock = crowd.Lock();
  ForEachPlayer(number, [&](size_t player, size_t entry) { crowd.Arrive(player, result, entry); });
}

Tally RequestGenerator::Count(uint64_t number, const Response& response, double phase) const {
  Tally tally;
  for (size_t i = 0; i < tracks_.size(); ++i) {
    const Track& track = tracks_[i];
    const Query& query = track.part->query.query;
    const Result& result = *response.results[i];
    const size_t entries = EntriesPerItem(query.max_hits);
    const std::span<const Outcome> outcomes = result.outcomes;
    Tally::Counts counts = CountOutcomes(outcomes, entries);
    ForEachKnown(track, number, phase, [&](const KnownAnswer& known, size_t item) {
      const Tally::Counts planted =
          CountOutcomes(outcomes.subspan(item * entries, entries), entries);
      counts = {counts.points - 1, counts.hits - planted.hits, counts.invalid - planted.invalid,
                counts.later_hits - planted.later_hits};
      ++tally.verified;
      if (auto fault =
              FindFault(known, workload_.mesh, query, result, item, workload_.scene, phase)) {
        if (tally.wrong++ == 0) tally.first_wrong = *std::move(fault);
      }
    });
    tally.kinds[static_cast<size_t>(KindOf(query))] = counts;
  }
  return tally;
}

}  // namespace trihit::load
