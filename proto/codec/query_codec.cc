#include "proto/codec/query_codec.h"

#include <algorithm>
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

constexpr size_t kFloatsPerTransform = 12;
static_assert(sizeof(Transform) == kFloatsPerTransform * sizeof(float),
              "transforms are sent as they lie in memory");

// Clearing a message keeps its memory.
template <typename Message>
Message& Cleared(Message* message) {
  message->Clear();
  return *message;
}

// Each EncodeKind sets the kind and its parameters, and returns the field for its coordinates.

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

RepeatedField<float>* EncodeKind(const Sweep& kind, v1::Query& out) {
  v1::Sweep& message = Cleared(out.mutable_sweep());
  message.set_radius(kind.radius);
  if (kind.half_axis != Vec3()) {
    for (const float part : {kind.half_axis.x, kind.half_axis.y, kind.half_axis.z})
      message.add_half_axis(part);
  }
  return message.mutable_segments();
}

RepeatedField<float>* EncodeKind(const Move& kind, v1::Query& out) {
  v1::Move& message = Cleared(out.mutable_move());
  message.set_radius(kind.radius);
  message.set_height(kind.height);
  message.set_step_up(kind.step_up);
  if (kind.step_down) message.set_step_down(*kind.step_down);
  message.set_max_slope_degrees(kind.max_slope_degrees);
  if (kind.skin) message.set_skin(*kind.skin);
  return message.mutable_segments();
}

// The structured bindings here make a new member a compile error until it is sent.
void EncodeFilter(const Filter& filter, v1::Query& out) {
  const auto& [only_groups, skip_groups, max_slope_degrees, skip_instances] = filter;
  out.clear_filter();
  for (const std::string& name : only_groups) out.mutable_filter()->add_only_groups(name);
  for (const std::string& name : skip_groups) out.mutable_filter()->add_skip_groups(name);
  if (max_slope_degrees) out.mutable_filter()->set_max_slope_degrees(*max_slope_degrees);
  for (const uint32_t instance : skip_instances) out.mutable_filter()->add_skip_instances(instance);
}

void EncodeDetails(const Details& details, v1::Query& out) {
  const auto [positions, normals, weights, groups, contact_normals] = details;
  out.clear_details();
  if (positions) out.mutable_details()->set_positions(true);
  if (normals) out.mutable_details()->set_normals(true);
  if (weights) out.mutable_details()->set_weights(true);
  if (groups) out.mutable_details()->set_groups(true);
  if (contact_normals) out.mutable_details()->set_contact_normals(true);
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

// Calls `visit` with the message of the query's kind, the kind without its items, and their
// coordinates. It does nothing if the query has no kind.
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
    case v1::Query::kSweep: {
      const v1::Sweep& m = query.sweep();
      Sweep sweep;
      if (m.has_radius()) sweep.radius = m.radius();
      if (m.half_axis_size() == 3)
        sweep.half_axis = {m.half_axis(0), m.half_axis(1), m.half_axis(2)};
      return visit(m, sweep, m.segments());
    }
    case v1::Query::kMove: {
      const v1::Move& m = query.move();
      Move move;
      if (m.has_radius()) move.radius = m.radius();
      if (m.has_height()) move.height = m.height();
      if (m.has_step_up()) move.step_up = m.step_up();
      if (m.has_step_down()) move.step_down = m.step_down();
      if (m.has_max_slope_degrees()) move.max_slope_degrees = m.max_slope_degrees();
      if (m.has_skin()) move.skin = m.skin();
      return visit(m, move, m.segments());
    }
    case v1::Query::KIND_NOT_SET:
      return;
  }
}

Status DecodeCoordinates(const RepeatedField<float>& floats, Query& out) {
  const Kind kind = KindOf(out);
  const auto count = static_cast<size_t>(floats.size());
  if (count % FloatsPerItem(kind) != 0) {
    return InvalidArgument("{} takes {} floats for each {}, and {} is not a multiple of that",
                           KindName(kind), FloatsPerItem(kind), ItemName(kind), count);
  }
  SetCoordinates(out, {floats.data(), count});
  return {};
}

void DecodeFilter(const v1::Filter& message, Filter& out) {
  out.only_groups.assign(message.only_groups().begin(), message.only_groups().end());
  out.skip_groups.assign(message.skip_groups().begin(), message.skip_groups().end());
  out.skip_instances.assign(message.skip_instances().begin(), message.skip_instances().end());
  out.max_slope_degrees.reset();
  if (message.has_max_slope_degrees()) out.max_slope_degrees = message.max_slope_degrees();
}

// A column of a ResultView, and the field of the message that carries it.
template <typename Entry, typename Scalar>
struct WireColumn {
  constexpr WireColumn(Entry* ResultView::*column,
                       const RepeatedField<Scalar>& (v1::Result::*get)() const,
                       RepeatedField<Scalar>* (v1::Result::*get_mutable)())
      : bit(ColumnOf(column)), view(column), field(get), mutable_field(get_mutable) {}

  void Shape(size_t count, v1::Result& message, ResultView& out) const {
    RepeatedField<Scalar>& scalars = *(message.*mutable_field)();
    const auto size = static_cast<int>(count * sizeof(Entry) / sizeof(Scalar));
    scalars.Reserve(size);
    out.*view = reinterpret_cast<Entry*>(scalars.AddNAlreadyReserved(size));
  }

  // Returns false if `out` has this column and the message's is of another length.
  bool Copy(const v1::Result& message, const ResultView& out, size_t count) const {
    if (out.*view == nullptr) return true;
    const RepeatedField<Scalar>& scalars = (message.*field)();
    const size_t bytes = scalars.size() * sizeof(Scalar);
    if (bytes != count * sizeof(Entry)) return false;
    if (bytes != 0) std::memcpy(static_cast<void*>(out.*view), scalars.data(), bytes);
    return true;
  }

  ColumnSet bit;
  Entry* ResultView::*view;
  const RepeatedField<Scalar>& (v1::Result::*field)() const;
  RepeatedField<Scalar>* (v1::Result::*mutable_field)();
};

constexpr std::tuple kWireColumns = {
    WireColumn(&ResultView::outcomes, &v1::Result::triangles, &v1::Result::mutable_triangles),
    WireColumn(&ResultView::distances, &v1::Result::distances, &v1::Result::mutable_distances),
    WireColumn(&ResultView::heights, &v1::Result::heights, &v1::Result::mutable_heights),
    WireColumn(&ResultView::positions, &v1::Result::positions, &v1::Result::mutable_positions),
    WireColumn(&ResultView::normals, &v1::Result::normals, &v1::Result::mutable_normals),
    WireColumn(&ResultView::weights, &v1::Result::weights, &v1::Result::mutable_weights),
    WireColumn(&ResultView::groups, &v1::Result::groups, &v1::Result::mutable_groups),
    WireColumn(&ResultView::contact_normals, &v1::Result::contact_normals,
               &v1::Result::mutable_contact_normals),
    WireColumn(&ResultView::ends, &v1::Result::ends, &v1::Result::mutable_ends),
    WireColumn(&ResultView::contacts, &v1::Result::contacts, &v1::Result::mutable_contacts),
    WireColumn(&ResultView::instances, &v1::Result::instances, &v1::Result::mutable_instances)};
static_assert(std::tuple_size_v<decltype(kWireColumns)> == kResultColumnCount);

}  // namespace

void EncodeQuery(std::string_view mesh, uint64_t mesh_version, const Query& query, v1::Query& out) {
  const auto& [any_kind, filter, details, max_hits] = query;
  out.set_mesh(mesh.data(), mesh.size());
  out.set_mesh_version(mesh_version);
  out.clear_scene();
  // 0 means 1 and is not sent, so a server that is older than the field still answers.
  out.set_max_hits(max_hits == 1 ? 0 : max_hits);
  EncodeFilter(filter, out);
  EncodeDetails(details, out);
  const std::span<const float> floats = Coordinates(query);
  std::visit([&](const auto& kind) { return EncodeKind(kind, out); }, any_kind)
      ->Add(floats.data(), floats.data() + floats.size());
}

std::optional<Kind> KindOf(const v1::Query& message) {
  std::optional<Kind> found;
  VisitKind(message, [&]<typename K>(const auto&, const K&, const auto&) { found = kKindOf<K>; });
  return found;
}

size_t ItemCount(const v1::Query& message) {
  size_t count = 0;
  VisitKind(message, [&]<typename K>(const auto&, const K&, const RepeatedField<float>& floats) {
    count = floats.size() / FloatsPerItem(kKindOf<K>);
  });
  return count;
}

size_t WeightedItemCount(const v1::Query& message) {
  size_t count = 0;
  VisitKind(message,
            [&]<typename K>(const auto&, const K& kind, const RepeatedField<float>& floats) {
              const bool allows_several = KindTraits<K>::SeveralHitsError(kind).empty();
              count = floats.size() / FloatsPerItem(kKindOf<K>) * KindTraits<K>::kWeight *
                      (allows_several ? EntriesPerItem(message.max_hits()) : 1);
            });
  return count;
}

Status DecodeQuery(const v1::Query& message, Query& out) {
  TRIHIT_RETURN_IF_ERROR(RejectUnknownFields(message));
  if (message.has_filter()) TRIHIT_RETURN_IF_ERROR(RejectUnknownFields(message.filter()));
  if (message.has_details()) TRIHIT_RETURN_IF_ERROR(RejectUnknownFields(message.details()));
  if (message.kind_case() == v1::Query::KIND_NOT_SET) {
    return InvalidArgument("the query has no kind; set one of {}", JoinWords(KindNames(), "and"));
  }
  if (message.has_scene() && (!message.mesh().empty() || message.mesh_version() != 0)) {
    return InvalidArgument(
        "the query has a scene, and a mesh or mesh_version too; give those in the scene's "
        "placements instead");
  }
  if (const int floats = message.sweep().half_axis_size(); floats != 0 && floats != 3) {
    return InvalidArgument("half_axis has {} floats; give three, or none for a sphere", floats);
  }
  DecodeFilter(message.filter(), out.filter);
  const v1::Details& details = message.details();
  out.details = {details.positions(), details.normals(), details.weights(), details.groups(),
                 details.contact_normals()};
  out.max_hits = std::max(message.max_hits(), 1U);
  Status status;
  VisitKind(message, [&](const auto& kind_message, const auto& kind, const auto& floats) {
    out.kind = kind;
    status = RejectUnknownFields(kind_message);
    if (status.ok()) status = DecodeCoordinates(floats, out);
  });
  return status;
}

void EncodeScene(const Scene& scene, v1::Scene& out) {
  out.Clear();
  for (const auto& [mesh, transforms, mesh_version] : scene.placements) {
    v1::Placement& message = *out.add_placements();
    message.set_mesh(mesh);
    message.set_mesh_version(mesh_version);
    const auto* floats = reinterpret_cast<const float*>(transforms.data());
    message.mutable_transforms()->Add(floats, floats + transforms.size() * kFloatsPerTransform);
  }
}

size_t InstanceCount(const v1::Placement& message) {
  return message.transforms_size() / kFloatsPerTransform;
}

size_t InstanceCount(const v1::Scene& message) {
  size_t count = 0;
  for (const v1::Placement& placement : message.placements()) count += InstanceCount(placement);
  return count;
}

Status CheckScene(const v1::Scene& message) { return RejectUnknownFields(message); }

StatusOr<std::span<const Transform>> DecodeTransforms(const v1::Placement& message) {
  TRIHIT_RETURN_IF_ERROR(RejectUnknownFields(message));
  const size_t count = InstanceCount(message);
  if (const size_t rest = message.transforms_size() % kFloatsPerTransform; rest != 0) {
    return InvalidArgument(
        "its instance {} has only {} floats; give twelve for each instance, which are the first "
        "three rows of its matrix",
        count, rest);
  }
  if (count == 0) return std::span<const Transform>();
  return std::span(reinterpret_cast<const Transform*>(message.transforms().data()), count);
}

ResultView ShapeResult(const Query& query, v1::Result& out, bool asks_scene) {
  const size_t count = EntryCount(query);
  const ColumnSet filled = count > 0 ? ColumnsOf(query, asks_scene) : 0;
  ResultView view;
  const auto shape = [&](const auto& wire) {
    if ((filled & wire.bit) != 0) wire.Shape(count, out, view);
  };
  std::apply([&](const auto&... wire) { (shape(wire), ...); }, kWireColumns);
  return view;
}

Status DecodeResult(const v1::Result& message, const ResultView& out, size_t first, size_t count) {
  if (message.has_error()) return DecodeError(message.error());
  const ResultView to = Advance(out, first);
  const auto copy = [&](const auto&... wire) { return (wire.Copy(message, to, count) && ...); };
  if (std::apply(copy, kWireColumns)) return {};
  return MakeError(StatusCode::kInternal,
                   "the server's result has a column that does not have {} entries", count);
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
