// Writes the reports to their files.

#ifndef TRIHIT_CLIENT_LOAD_REPORT_OUTPUTS_H_
#define TRIHIT_CLIENT_LOAD_REPORT_OUTPUTS_H_

#include "client/load/report/report.h"
#include "trihit/status.h"

namespace trihit::load {

// Finds a mistyped folder before the run rather than after it. It changes no file.
Status CheckOutputs(const Settings& settings);

// The text goes to standard output, or to standard error if another format takes that. One output's
// failure does not stop the others.
Status WriteReports(const Report& report);

}  // namespace trihit::load

#endif  // TRIHIT_CLIENT_LOAD_REPORT_OUTPUTS_H_
