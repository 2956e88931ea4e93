#include "proto/codec/query_codec.h"

#include <cstring>
#include <limits>

#include "proto/base/errors.h"
#include "proto/base/text.h"
#include "proto/model/contract_limits.h"
#include "proto/model/query_kind.h"
#include "trihit/v1/collision.pb.h"

namespace trihit {
namespace {

using google::protobuf::RepeatedField;

// What a required parameter holds when it is absent.
constexpr float kMissing = std::numeric_limits<float>::quiet_NaN();

// Keeps the message's memory.
template <typename Message>
Message& Cleared(Message* message) {
  message->Clear();
  return *message;
}

// Each sets the kind with its parameters, and returns where its coordinates go.

RepeatedField<float>* EncodeKind(const Locate& kind, v1::Query& out) {
  v1::Locate& message = Cleared(out.mutable_locate());
  message.set_algorithm(static_cast<v1::Algorithm>(kind.algorithm));
  return message.mutable_points_2d();
}

RepeatedField<float>* EncodeKind(const Thick& kind, v1::Query& out) {
  v1::Thick& message = Cleared(out.mutable_thick());
  message.set_half_thickness(kind.half_thickness);
  return message.mutable_points();
}

RepeatedField<float>* EncodeKind(const Nearest& kind, v1::Query& out) {
  v1::Nearest& message = Cleared(out.mutable_nearest());
  if (kind.max_distance != kUnlimited) message.set_max_distance(kind.max_distance);
  return message.mutable_points();
}

RepeatedField<float>* EncodeKind(const Ground& kind, v1::Query& out) {
  v1::Ground& message = Cleared(out.mutable_ground());
  message.set_step_up(kind.step_up);
  if (kind.max_drop != kUnlimited) message.set_max_drop(kind.max_drop);
  return message.mutable_points();
}

RepeatedField<float>* EncodeKind(const Raycast& kind, v1::Query& out) {
  v1::Raycast& message = Cleared(out.mutable_raycast());
  message.set_any_hit(kind.any_hit);
  return message.mutable_segments();
}

RepeatedField<float>* EncodeKind(const Inside&, v1::Query& out) {
  return Cleared(out.mutable_inside()).mutable_points();
}

void EncodeFilter(const Filter& filter, v1::Query& out) {
  out.clear_filter();
  for (const std::string& name : filter.only_groups) out.mutable_filter()->add_only_groups(name);
  for (const std::string& name : filter.skip_groups) out.mutable_filter()->add_skip_groups(name);
  if (const auto& slope = filter.max_slope_degrees) {
    out.mutable_filter()->set_max_slope_degrees(*slope);
  }
}

void EncodeDetails(const Details& details, v1::Query& out) {
  out.clear_details();
  if (details.positions) out.mutable_details()->set_positions(true);
  if (details.normals) out.mutable_details()->set_normals(true);
  if (details.weights) out.mutable_details()->set_weights(true);
  if (details.groups) out.mutable_details()->set_groups(true);
}

template <typename Message>
Status RejectUnknownFields(const Message& message) {
  static const auto* const reflection = Message::GetReflection();
  const auto& unknown = reflection->GetUnknownFields(message);
  if (unknown.empty()) return {};
  return MakeError(StatusCode::kUnimplemented,
                   "this server does not know field {} of {}; leave it out, or upgrade the server",
                   unknown.field(0).number(), Message::GetDescriptor()->name());
}

// Calls `visit` with the message of the query's kind, the same as a model without items, and its
// coordinates. Does nothing if there is no kind.
void VisitKind(const v1::Query& query, const auto& visit) {
  switch (query.kind_case()) {
    case v1::Query::kLocate: {
      const v1::Locate& m = query.locate();
      return visit(m, Locate{{}, static_cast<Algorithm>(m.algorithm())}, m.points_2d());
    }
    case v1::Query::kThick: {
      const v1::Thick& m = query.thick();
      return visit(m, Thick{{}, m.has_half_thickness() ? m.half_thickness() : kMissing},
                   m.points());
    }
    case v1::Query::kNearest: {
      const v1::Nearest& m = query.nearest();
      return visit(m, Nearest{{}, m.has_max_distance() ? m.max_distance() : kUnlimited},
                   m.points());
    }
    case v1::Query::kGround: {
      const v1::Ground& m = query.ground();
      const Ground ground{.step_up = m.has_step_up() ? m.step_up() : kMissing,
                          .max_drop = m.has_max_drop() ? m.max_drop() : kUnlimited};
      return visit(m, ground, m.points());
    }
    case v1::Query::kRaycast: {
      const v1::Raycast& m = query.raycast();
      return visit(m, Raycast{{}, m.any_hit()}, m.segments());
    }
    case v1::Query::kInside:
      return visit(query.inside(), Inside{}, query.inside().points());
    case v1::Query::KIND_NOT_SET:
      return;
  }
}

Status DecodeCoordinates(const RepeatedField<float>& floats, Query& out) {
  const Kind kind = KindOf(out);
  const auto count = static_cast<size_t>(floats.size());
  if (count % FloatsPerItem(kind) != 0) {
    return InvalidArgument("{} takes {} floats for each {}, and {} is not a multiple of that",
                           KindName(kind), FloatsPerItem(kind),
                           kind == Kind::kRaycast ? "segment" : "point", count);
  }
  SetCoordinates(out, {floats.data(), count});
  return {};
}

void DecodeFilter(const v1::Filter& message, Filter& out) {
  out.only_groups.assign(message.only_groups().begin(), message.only_groups().end());
  out.skip_groups.assign(message.skip_groups().begin(), message.skip_groups().end());
  out.max_slope_degrees.reset();
  if (message.has_max_slope_degrees()) out.max_slope_degrees = message.max_slope_degrees();
}

template <typename Entry, typename Scalar>
Entry* ShapeColumn(RepeatedField<Scalar>* column, size_t count, bool filled) {
  if (!filled || count == 0) return nullptr;
  const auto scalars = static_cast<int>(count * sizeof(Entry) / sizeof(Scalar));
  column->Reserve(scalars);
  return reinterpret_cast<Entry*>(column->AddNAlreadyReserved(scalars));
}

}  // namespace

void EncodeQuery(std::string_view mesh, uint64_t mesh_version, const Query& query, v1::Query& out) {
  out.set_mesh(mesh.data(), mesh.size());
  out.set_mesh_version(mesh_version);
  EncodeFilter(query.filter, out);
  EncodeDetails(query.details, out);
  const std::span<const float> floats = Coordinates(query);
  std::visit([&](const auto& kind) { return EncodeKind(kind, out); }, query.kind)
      ->Add(floats.data(), floats.data() + floats.size());
}

size_t ItemCount(const v1::Query& message) {
  size_t count = 0;
  VisitKind(message, [&](const auto&, const auto& kind, const RepeatedField<float>& floats) {
    count = floats.size() / FloatsPerItem(KindOf(Query{kind}));
  });
  return count;
}

Status DecodeQuery(const v1::Query& message, Query& out) {
  TRIHIT_RETURN_IF_ERROR(RejectUnknownFields(message));
  if (message.has_filter()) TRIHIT_RETURN_IF_ERROR(RejectUnknownFields(message.filter()));
  if (message.has_details()) TRIHIT_RETURN_IF_ERROR(RejectUnknownFields(message.details()));
  if (message.kind_case() == v1::Query::KIND_NOT_SET) {
    return InvalidArgument(
        "the query has no kind; set one of locate, thick, nearest, ground, raycast and inside");
  }
  DecodeFilter(message.filter(), out.filter);
  const v1::Details& details = message.details();
  out.details = {details.positions(), details.normals(), details.weights(), details.groups()};
  Status status;
  VisitKind(message, [&](const auto& kind_message, const auto& kind, const auto& floats) {
    out.kind = kind;
    status = RejectUnknownFields(kind_message);
    if (status.ok()) status = DecodeCoordinates(floats, out);
  });
  return status;
}

ResultView ShapeResult(const Query& query, v1::Result& out) {
  const size_t count = ItemCount(query);
  const Kind kind = KindOf(query);
  const Details& details = query.details;
  return {.outcomes = ShapeColumn<Outcome>(out.mutable_triangles(), count, true),
          .distances = ShapeColumn<float>(out.mutable_distances(), count, HasDistances(kind)),
          .heights = ShapeColumn<float>(out.mutable_heights(), count, HasHeights(kind)),
          .positions = ShapeColumn<Vec3>(out.mutable_positions(), count, details.positions),
          .normals = ShapeColumn<Vec3>(out.mutable_normals(), count, details.normals),
          .weights = ShapeColumn<Vec3>(out.mutable_weights(), count, details.weights),
          .groups = ShapeColumn<int32_t>(out.mutable_groups(), count, details.groups)};
}

Status DecodeResult(const v1::Result& message, const ResultView& out, size_t first, size_t count) {
  if (message.has_error()) return DecodeError(message.error());
  const auto copy = [&]<typename Scalar, typename Entry>(const RepeatedField<Scalar>& from,
                                                         Entry* to) {
    if (to == nullptr) return true;
    const size_t bytes = from.size() * sizeof(Scalar);
    if (bytes != count * sizeof(Entry)) return false;
    if (bytes != 0) std::memcpy(static_cast<void*>(to + first), from.data(), bytes);
    return true;
  };
  if (copy(message.triangles(), out.outcomes) && copy(message.distances(), out.distances) &&
      copy(message.heights(), out.heights) && copy(message.positions(), out.positions) &&
      copy(message.normals(), out.normals) && copy(message.weights(), out.weights) &&
      copy(message.groups(), out.groups)) {
    return {};
  }
  return MakeError(StatusCode::kInternal,
                   "the server's result has a column without one entry for each of the {} points",
                   count);
}

void EncodeError(const Status& failure, v1::Error& out) {
  out.set_code(static_cast<int32_t>(failure.code()));
  out.set_message(std::string(TruncateUtf8(failure.message(), kMaxErrorBytes)));
}

Status DecodeError(const v1::Error& message) {
  const auto code = static_cast<StatusCode>(message.code());
  const bool known = code > StatusCode::kOk && code <= StatusCode::kUnauthenticated;
  return {known ? code : StatusCode::kUnknown, message.message()};
}

}  // namespace trihit
