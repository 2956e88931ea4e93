#pragma once

namespace trihit {

// From now on, what gRPC and protobuf log takes our format and rate limit.
void CaptureLibraryLogs();

}  // namespace trihit
