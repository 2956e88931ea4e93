// Parsing messages that come from outside. Four megabytes of empty parts would expand to forty
// times that, so a large message's parts are counted before protobuf sees it.

#ifndef TRIHIT_PROTO_CODEC_WIRE_GUARD_H_
#define TRIHIT_PROTO_CODEC_WIRE_GUARD_H_

#include <cstdint>
#include <string_view>

#include "trihit/status.h"

namespace google::protobuf {
class Message;
}

namespace trihit {

// In all the filters of one request.
inline constexpr size_t kMaxFilterNamesPerRequest = 65536;

// Fails with kResourceExhausted if `bytes` have more parts than any valid request or mesh header,
// and with kInvalidArgument if they are not a message of this type.
Status ParseGuarded(std::string_view bytes, google::protobuf::Message& out);

// The id of a QueryRequest that ParseGuarded refused to expand.
uint64_t PeekRequestId(std::string_view bytes);

}  // namespace trihit

#endif  // TRIHIT_PROTO_CODEC_WIRE_GUARD_H_
