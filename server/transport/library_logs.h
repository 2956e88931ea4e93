#ifndef TRIHIT_SERVER_TRANSPORT_LIBRARY_LOGS_H_
#define TRIHIT_SERVER_TRANSPORT_LIBRARY_LOGS_H_

namespace trihit {

// From now on, what gRPC and protobuf log takes our format and rate limit.
void CaptureLibraryLogs();

}  // namespace trihit

#endif  // TRIHIT_SERVER_TRANSPORT_LIBRARY_LOGS_H_
