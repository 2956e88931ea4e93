#include "proto/codec/wire_guard.h"

#include <google/protobuf/descriptor.h>
#include <google/protobuf/io/coded_stream.h>
#include <google/protobuf/message.h>

#include <algorithm>
#include <optional>

#include "proto/base/errors.h"
#include "proto/model/contract_limits.h"

namespace trihit {
namespace {

using google::protobuf::Descriptor;
using google::protobuf::FieldDescriptor;

// A query is at most 4 messages and, apart from its filter's lists, 22 fields. A placement is one
// message and 4 fields. The rest is room for fields that a later release may add.
constexpr size_t kMaxSubmessages =
    8 * kMaxQueriesPerRequest + kMaxScenesPerRequest + kMaxPlacements;
constexpr size_t kMaxFields = kMaxFilterNamesPerRequest + 32 * kMaxQueriesPerRequest +
                              8 * (kMaxScenesPerRequest + kMaxPlacements);
// A field takes two bytes or more, so a message this short is within both limits.
constexpr size_t kHarmlessBytes = 2 * kMaxSubmessages;

enum class WireType { kVarint = 0, kFixed64 = 1, kBytes = 2, kFixed32 = 5 };

struct Field {
  int number = 0;
  WireType type = WireType::kVarint;
  uint64_t varint = 0;  // For kBytes, their count.
  std::string_view bytes;
};

// Reads the fields of one message without parsing their contents.
class FieldReader {
 public:
  explicit FieldReader(std::string_view bytes)
      : bytes_(bytes),
        input_(reinterpret_cast<const uint8_t*>(bytes.data()), static_cast<int>(bytes.size())) {}

  bool done() const { return static_cast<size_t>(input_.CurrentPosition()) == bytes_.size(); }

  // Returns nothing if the field is malformed.
  std::optional<Field> Next() {
    const uint32_t tag = input_.ReadTag();
    Field field{static_cast<int>(tag >> 3), static_cast<WireType>(tag & 7)};
    return field.number != 0 && ReadValue(field) ? std::optional(field) : std::nullopt;
  }

 private:
  bool ReadValue(Field& field) {
    switch (field.type) {
      case WireType::kVarint:
        return input_.ReadVarint64(&field.varint);
      case WireType::kFixed64:
        return input_.Skip(8);
      case WireType::kFixed32:
        return input_.Skip(4);
      case WireType::kBytes:
        if (!input_.ReadVarint64(&field.varint) || field.varint > bytes_.size()) return false;
        field.bytes = bytes_.substr(input_.CurrentPosition(), field.varint);
        return input_.Skip(static_cast<int>(field.varint));
    }
    return false;
  }

  std::string_view bytes_;
  google::protobuf::io::CodedInputStream input_;
};

Status Unparsable(const Descriptor& type) {
  return InvalidArgument("the message cannot be parsed as {}; its text must be UTF-8",
                         type.full_name());
}

struct Census {
  size_t submessages = 0;
  size_t fields = 0;
};

// A packed varint of one byte grows to four when it is parsed, so each counts as a field. Its last
// byte is the one below 0x80.
size_t PartsOf(const FieldDescriptor* known, const Field& field) {
  if (known == nullptr || known->type() != FieldDescriptor::TYPE_UINT32) return 1;
  return 1 + std::ranges::count_if(field.bytes, [](uint8_t byte) { return byte < 0x80; });
}

// No message of the contract holds one of its own type, so this recurses three deep at most.
Status CountParts(std::string_view bytes, const Descriptor& type, Census& census) {
  for (FieldReader reader(bytes); !reader.done();) {
    const std::optional<Field> field = reader.Next();
    if (!field) return Unparsable(type);
    const FieldDescriptor* known = type.FindFieldByNumber(field->number);
    // A column sent value by value, as some encoders do, shrinks when it is parsed.
    if (known != nullptr && known->is_packable() && field->type == WireType::kFixed32) continue;
    const Descriptor* inner = known != nullptr ? known->message_type() : nullptr;
    census.fields += PartsOf(known, *field);
    if (census.fields > kMaxFields ||
        (inner != nullptr && ++census.submessages > kMaxSubmessages)) {
      return MakeError(
          StatusCode::kResourceExhausted,
          "the message has too many parts; a request may hold {} queries, {} scenes, {} "
          "placements and {} filter names and skipped instances, and a mesh {} groups",
          kMaxQueriesPerRequest, kMaxScenesPerRequest, kMaxPlacements, kMaxFilterNamesPerRequest,
          kMaxGroups);
    }
    if (inner != nullptr) TRIHIT_RETURN_IF_ERROR(CountParts(field->bytes, *inner, census));
  }
  return {};
}

}  // namespace

Status ParseGuarded(std::string_view bytes, google::protobuf::Message& out) {
  if (bytes.size() > kHarmlessBytes) {
    Census census;
    TRIHIT_RETURN_IF_ERROR(CountParts(bytes, *out.GetDescriptor(), census));
  }
  if (out.ParseFromArray(bytes.data(), static_cast<int>(bytes.size()))) return {};
  return Unparsable(*out.GetDescriptor());
}

uint64_t PeekRequestId(std::string_view bytes) {
  constexpr int kIdField = 1;
  FieldReader reader(bytes);
  while (const std::optional<Field> field = reader.Next()) {
    if (field->number == kIdField && field->type == WireType::kVarint) return field->varint;
  }
  return 0;
}

}  // namespace trihit
