// Makes a workload from the settings and a served mesh or scene.

#pragma once

#include "client/load/report/report.h"
#include "client/load/workload/request_generator.h"
#include "trihit/status.h"

namespace trihit::load {

// Asks the server about itself and the mesh, and fills in what `report.settings` left open. What
// would fail every request, such as an unknown group, fails here instead.
StatusOr<Workload> PrepareWorkload(Report& report);

}  // namespace trihit::load
