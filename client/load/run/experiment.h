// An experiment is the series of runs that one invocation makes.

#pragma once

#include <atomic>

#include "client/load/report/report.h"
#include "client/load/workload/request_generator.h"
#include "trihit/status.h"

namespace trihit::load {

// Adds the runs that `report.settings` asks for, with a progress line on a terminal. Once
// `interrupted` is set, it soon returns with what it has, which is at least one run.
Status RunExperiment(Workload workload, const std::atomic<bool>& interrupted, Report& report);

}  // namespace trihit::load
