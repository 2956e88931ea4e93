// Everything that one invocation measured. The text, JSON and HTML are made from this alone.

#pragma once

#include <string>
#include <vector>

#include "client/load/run/measurement.h"
#include "client/load/run/verdict.h"
#include "client/load/settings.h"
#include "trihit/client.h"

namespace trihit::load {

struct Run {
  uint64_t players(uint32_t points_per_player) const {
    return uint64_t{load.clients} * load.points / points_per_player;
  }
  // Whether it shows that the server carries this load.
  bool carried() const {
    return !measurement.stopped_early && !verdict.invalid_because && verdict.passed() &&
           measurement.tally.wrong == 0;
  }

  Load load;
  Algorithm algorithm = Algorithm::kDefault;
  Measurement measurement;
  Verdict verdict;
};

// What ended the capacity search.
enum class Ceiling { kServer, kTester, kInterrupted };

// What is sent of a scene, once its moving instances are set apart.
struct SceneCounts {
  size_t placements = 0;
  size_t instances = 0;
  size_t moving = 0;
};

struct Report {
  // The run that the report describes. In a search it is the highest load that was carried, or else
  // the last run. In a comparison it is the run of the exact algorithm.
  const Run& headline() const { return runs[headline_index]; }

  Settings settings;
  std::string started_at;  // RFC 3339, in UTC.
  ServerInfo server;
  size_t replicas = 1;
  // For a scene, this describes the flattened one, and its version is 0.
  MeshInfo mesh;
  std::optional<SceneCounts> scene;

  std::vector<Run> runs;  // Never empty.
  size_t headline_index = 0;
  Ceiling ceiling = Ceiling::kServer;
  bool interrupted = false;
};

inline constexpr int kExitThresholdFailed = 3;
inline constexpr int kExitInvalidRun = 4;

// The report must not have been interrupted.
int ExitStatusOf(const Report& report);

std::string RenderText(const Report& report);
std::string RenderJson(const Report& report);
std::string RenderHtml(const Report& report);

// Finds a mistyped folder before the run rather than after it. It changes no file.
Status CheckOutputs(const Settings& settings);

// The text goes to standard output, or to standard error if another format takes that. One output's
// failure does not stop the others.
Status WriteReports(const Report& report);

}  // namespace trihit::load
