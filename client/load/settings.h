// What the user asked for.

#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "client/common/query_flags.h"
#include "client/load/run/histogram.h"
#include "trihit/client.h"

namespace trihit::load {

inline constexpr uint32_t kMaxClients = 10'000;
// In the limits on points, each counts --max-hits times.
inline constexpr uint32_t kMaxPointsPerTick = 1'000'000;
// These limits are for all clients together. They bound the time spent on ticks that cannot be
// sent, and the memory of one tick.
inline constexpr uint64_t kMaxRequestsPerSecond = 10'000'000;
inline constexpr uint64_t kMaxPointsOfAllClients = 50'000'000;

// A client stands for one game server: it has its own connections, and sends one request a tick.
struct Load {
  uint32_t clients = 4;
  double rate = 60;  // Ticks a second.
  uint32_t points = 256;
  // Whether all clients tick at the same instant, rather than evenly apart.
  bool aligned = false;
  // Whether each client sends when its last request ends, whatever `rate` says.
  bool closed_loop = false;
  Duration warmup = std::chrono::seconds(1);
  Duration duration = std::chrono::seconds(10);
  // Both count from the planned send.
  Duration budget{0};
  Duration timeout = std::chrono::seconds(5);
  // The number of pairs of a sending and a receiving thread.
  uint32_t threads = 1;
};

// A Move takes segments too, but its players' speed decides their length.
constexpr bool TakesSegmentLength(Kind kind) { return TakesSegments(kind) && kind != Kind::kMove; }

struct KindShare {
  Kind kind = Kind::kLocate;
  double share = 1;  // Of the points. A mix's shares add up to 1.
};

struct Thresholds {
  // There is one limit for each of kPercentiles.
  std::array<std::optional<Duration>, kPercentiles.size()> max_latency;
  std::optional<double> min_on_time_percent;
  std::optional<uint64_t> max_missed_run;
  std::optional<uint64_t> max_failed;
};

// The flag that limits this percentile, without its dashes.
inline std::string ThresholdName(const Percentile& percentile) {
  return std::string("max-").append(percentile.fraction < 1 ? percentile.key : "latency");
}

enum class Mode { kSingleRun, kFindCapacity, kCompareAlgorithms };

struct Settings {
  ClientOptions connection;
  Mode mode = Mode::kSingleRun;
  // Whether the capacity search changes the number of clients, rather than the points in a tick.
  bool vary_clients = false;
  Load load;
  uint32_t points_per_player = 1;

  // An empty name and absent lengths are filled in once the mesh is known. A scene has no name.
  std::string mesh;
  // The share of a scene's instances that move.
  double moving_percent = 0;
  std::vector<KindShare> mix = {KindShare{}};
  QueryFlags query;
  std::optional<float> scatter;
  std::optional<float> segment_length;
  uint64_t seed = 1;
  std::string replay_file;
  std::vector<std::string> replay_columns;
  bool verify = false;

  Thresholds thresholds;
  std::string json_file;
  std::string html_file;
};

}  // namespace trihit::load
