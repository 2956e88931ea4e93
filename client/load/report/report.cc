#include "client/load/report/report.h"

#include <algorithm>

#include "client/common/exit_status.h"

namespace trihit::load {
namespace {

// A late tester only makes the figures worse, so even an invalid run can meet its thresholds.
int ExitStatusOf(const Run& run) {
  if (run.verdict.passed()) return run.measurement.ticks.answered > 0 ? kExitDone : kExitFailed;
  return run.verdict.invalid_because ? kExitInvalidRun : kExitThresholdFailed;
}

}  // namespace

int ExitStatusOf(const Report& report) {
  const Mode mode = report.settings.mode;
  for (const Run& run : report.runs) {
    // Showing what the classic algorithms lose is the comparison's purpose.
    const bool may_lose = mode == Mode::kCompareAlgorithms && run.algorithm != Algorithm::kExact;
    if (run.measurement.tally.wrong > 0 && !may_lose) return kExitThresholdFailed;
  }
  if (mode == Mode::kFindCapacity) {
    if (report.headline().carried()) return kExitDone;
    return report.ceiling == Ceiling::kTester ? kExitInvalidRun : kExitThresholdFailed;
  }
  for (const Run& run : report.runs) {
    if (const int status = ExitStatusOf(run); status != kExitDone) return status;
  }
  return kExitDone;
}

}  // namespace trihit::load
