// Parses untrusted messages. Four megabytes of empty submessages would expand to forty times that,
// so a large message's parts are counted before protobuf sees it.

#pragma once

#include <cstdint>
#include <string_view>

#include "trihit/status.h"

namespace google::protobuf {
class Message;
}

namespace trihit {

// The limit on group names and skipped instances in all the filters of one request together.
inline constexpr size_t kMaxFilterNamesPerRequest = 65536;

// Fails with kResourceExhausted if `bytes` have more parts than any valid request or mesh header,
// and with kInvalidArgument if they are not a message of this type.
Status ParseGuarded(std::string_view bytes, google::protobuf::Message& out);

// Reads the id of a QueryRequest that ParseGuarded refused.
uint64_t PeekRequestId(std::string_view bytes);

}  // namespace trihit
