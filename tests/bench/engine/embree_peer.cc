#include "tests/bench/engine/embree_peer.h"

#include <embree3/rtcore.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <string>

#include "proto/model/query_kind.h"
#include "tests/bench/engine/float_tests.h"
#include "tests/bench/engine/timing.h"

namespace trihit::bench {
namespace {

RTCRayHit MakeRay(const Vec3& from, const Vec3& direction, float length) {
  RTCRayHit cast;
  cast.ray = {from.x,      from.y, from.z, 0,   direction.x, direction.y,
              direction.z, 0,      length, ~0U, 0,           0};
  cast.hit.geomID = RTC_INVALID_GEOMETRY_ID;
  return cast;
}

Outcome FirstHit(RTCScene scene, RTCRayHit cast) {
  RTCIntersectContext context;
  rtcInitIntersectContext(&context);
  rtcIntersect1(scene, &context, &cast);
  return cast.hit.geomID == RTC_INVALID_GEOMETRY_ID ? Outcome::Miss()
                                                    : Outcome::Hit(cast.hit.primID);
}

// Finds the triangle with the least kSquaredDistance. Each nearer one shrinks the search radius.
template <auto kSquaredDistance>
Outcome Closest(RTCScene scene, const Mesh& mesh, const Vec3& p, float radius) {
  struct State {
    const Mesh& mesh;
    float squared;
    Outcome best = Outcome::Miss();
  } state{mesh, radius * radius};
  RTCPointQuery query{p.x, p.y, p.z, 0, radius};
  RTCPointQueryContext context;
  rtcInitPointQueryContext(&context);
  const auto visit = [](RTCPointQueryFunctionArguments* args) {
    auto& found = *static_cast<State*>(args->userPtr);
    const auto& vertices = found.mesh.vertices;
    const auto [a, b, c] = found.mesh.triangles[args->primID];
    const float squared = kSquaredDistance({vertices[a], vertices[b], vertices[c]},
                                           {args->query->x, args->query->y, args->query->z});
    if (!(squared <= found.squared)) return false;
    found.squared = squared;
    found.best = Outcome::Hit(args->primID);
    args->query->radius = std::sqrt(squared);
    return true;
  };
  rtcPointQuery(scene, &query, &context, visit, &state);
  return state.best;
}

}  // namespace

EmbreePeer::EmbreePeer(const Subject& subject, Quality quality, int build_threads)
    : subject_(subject),
      device_(rtcNewDevice(("hugepages=1,threads=" + std::to_string(build_threads)).c_str())),
      scene_(rtcNewScene(device_)) {
  rtcSetSceneFlags(scene_, RTC_SCENE_FLAG_ROBUST);
  rtcSetSceneBuildQuality(
      scene_, quality == Quality::kHigh ? RTC_BUILD_QUALITY_HIGH : RTC_BUILD_QUALITY_MEDIUM);
  RTCGeometry geometry = rtcNewGeometry(device_, RTC_GEOMETRY_TYPE_TRIANGLE);
  const auto copy = [&](RTCBufferType type, RTCFormat format, const auto& array) {
    std::memcpy(rtcSetNewGeometryBuffer(geometry, type, 0, format, sizeof(array[0]), array.size()),
                array.data(), array.size() * sizeof(array[0]));
  };
  copy(RTC_BUFFER_TYPE_VERTEX, RTC_FORMAT_FLOAT3, subject.mesh.vertices);
  copy(RTC_BUFFER_TYPE_INDEX, RTC_FORMAT_UINT3, subject.mesh.triangles);
  rtcCommitGeometry(geometry);
  rtcAttachGeometry(scene_, geometry);
  rtcReleaseGeometry(geometry);
  build_seconds_ = Seconds([&] { rtcCommitScene(scene_); });
}

EmbreePeer::~EmbreePeer() {
  rtcReleaseScene(scene_);
  rtcReleaseDevice(device_);
}

void EmbreePeer::Run(const Query& query, std::vector<Outcome>& outcomes) const {
  outcomes.resize(ItemCount(query));
  std::visit(
      [&](const auto& kind) {
        if constexpr (requires { Ask(kind, 0); }) {
          for (size_t item = 0; item < outcomes.size(); ++item) outcomes[item] = Ask(kind, item);
        }
      },
      query.kind);
}

Outcome EmbreePeer::CastDown(const Vec3& from, float length) const {
  return FirstHit(
      scene_,
      MakeRay(from, subject_.mesh.up_axis == UpAxis::kY ? Vec3{0, -1, 0} : Vec3{0, 0, -1}, length));
}

Outcome EmbreePeer::Ask(const Locate& kind, size_t item) const {
  const auto [u, v] = kind.points[item];
  const bool y_up = subject_.mesh.up_axis == UpAxis::kY;
  return CastDown(y_up ? Vec3{u, subject_.high.y + 1, v} : Vec3{u, v, subject_.high.z + 1},
                  kUnlimited);
}

Outcome EmbreePeer::Ask(const Ground& kind, size_t item) const {
  Vec3 from = kind.points[item];
  (subject_.mesh.up_axis == UpAxis::kY ? from.y : from.z) += kind.step_up;
  return CastDown(from, kind.step_up + kind.max_drop);
}

Outcome EmbreePeer::Ask(const Thick& kind, size_t item) const {
  return Closest<SquaredSlabDistance>(scene_, subject_.mesh, kind.points[item],
                                      kind.half_thickness);
}

Outcome EmbreePeer::Ask(const Nearest& kind, size_t item) const {
  return Closest<SquaredDistance>(scene_, subject_.mesh, kind.points[item], kind.max_distance);
}

Outcome EmbreePeer::Ask(const Raycast& kind, size_t item) const {
  const auto& [start, end] = kind.segments[item];
  RTCRayHit cast = MakeRay(start, {end.x - start.x, end.y - start.y, end.z - start.z}, 1);
  if (!kind.any_hit) return FirstHit(scene_, cast);
  RTCIntersectContext context;
  rtcInitIntersectContext(&context);
  rtcOccluded1(scene_, &context, &cast.ray);
  return cast.ray.tfar < 0 ? Outcome::Hit(0) : Outcome::Miss();
}

}  // namespace trihit::bench
