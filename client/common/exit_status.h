// The programs' exit statuses. Scripts depend on these numbers.

#pragma once

#include <string_view>

#include "trihit/status.h"

namespace trihit {

// A miss is an answer, so it is kExitDone too.
inline constexpr int kExitDone = 0;
inline constexpr int kExitFailed = 1;
inline constexpr int kExitUsage = 2;
// The command worked, and found what it was asked to look for.
inline constexpr int kExitCheckFailed = 3;

// Each of these writes "PROGRAM: ..." to standard error, with control characters escaped.
void ReportWarning(std::string_view message);
// Returns kExitFailed.
int ReportFailure(const Status& failure);
// Returns kExitUsage.
int ReportUsageError(std::string_view message);

}  // namespace trihit
