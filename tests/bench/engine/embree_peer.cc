#include "tests/bench/engine/embree_peer.h"

#if TRIHIT_EMBREE_MAJOR >= 4
#include <embree4/rtcore.h>
#else
#include <embree3/rtcore.h>
#endif
#include <xmmintrin.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>

#include "proto/model/query_kind.h"
#include "tests/bench/engine/float_tests.h"
#include "tests/bench/engine/timing.h"

namespace trihit::bench {
namespace {

// Embree asks for denormals to be flushed, and leaves that to its caller.
class FlushDenormals {
 public:
  FlushDenormals() { _mm_setcsr(saved_ | 0x8040); }
  ~FlushDenormals() { _mm_setcsr(saved_); }
  FlushDenormals(const FlushDenormals&) = delete;
  FlushDenormals& operator=(const FlushDenormals&) = delete;

 private:
  unsigned saved_ = _mm_getcsr();
};

// Calls one of Embree's casts. Its arguments end with the scene and then the rays.
#if TRIHIT_EMBREE_MAJOR >= 4
void Call(auto cast, auto* rays, auto... before) { cast(before..., rays, nullptr); }
#else
void Call(auto cast, auto* rays, auto... before) {
  RTCIntersectContext context;
  rtcInitIntersectContext(&context);
  cast(before..., &context, rays);
}
#endif

RTCRay MakeRay(const Vec3& from, const Vec3& direction, float length) {
  return {from.x, from.y, from.z, 0, direction.x, direction.y, direction.z, 0, length, ~0U, 0, 0};
}

RTCRay RayDown(const Subject& subject, const Vec3& from, float length) {
  return MakeRay(from, subject.mesh.up_axis == UpAxis::kY ? Vec3{0, -1, 0} : Vec3{0, 0, -1},
                 length);
}

RTCRay RayOf(const Subject& subject, const Locate& kind, size_t item) {
  const auto [u, v] = kind.points[item];
  const bool y_up = subject.mesh.up_axis == UpAxis::kY;
  return RayDown(subject, y_up ? Vec3{u, subject.high.y + 1, v} : Vec3{u, v, subject.high.z + 1},
                 kUnlimited);
}

RTCRay RayOf(const Subject& subject, const Ground& kind, size_t item) {
  Vec3 from = kind.points[item];
  (subject.mesh.up_axis == UpAxis::kY ? from.y : from.z) += kind.step_up;
  return RayDown(subject, from, kind.step_up + kind.max_drop);
}

RTCRay RayOf(const Subject&, const Raycast& kind, size_t item) {
  const auto& [start, end] = kind.segments[item];
  return MakeRay(start, {end.x - start.x, end.y - start.y, end.z - start.z}, 1);
}

Outcome OutcomeOf(bool any_hit, float far, unsigned geometry, unsigned triangle) {
  if (any_hit) return far < 0 ? Outcome::Hit(0) : Outcome::Miss();
  return geometry == RTC_INVALID_GEOMETRY_ID ? Outcome::Miss() : Outcome::Hit(triangle);
}

void CastSingly(RTCScene scene, bool any_hit, const auto& ray_of, std::span<Outcome> outcomes) {
  for (size_t item = 0; item < outcomes.size(); ++item) {
    RTCRayHit cast;
    cast.ray = ray_of(item);
    cast.hit.geomID = RTC_INVALID_GEOMETRY_ID;
    cast.hit.primID = 0;
    any_hit ? Call(rtcOccluded1, &cast.ray, scene) : Call(rtcIntersect1, &cast, scene);
    outcomes[item] = OutcomeOf(any_hit, cast.ray.tfar, cast.hit.geomID, cast.hit.primID);
  }
}

template <typename Packet, auto kIntersect, auto kOccluded>
void CastPackets(RTCScene scene, bool any_hit, const auto& ray_of, std::span<Outcome> outcomes) {
  constexpr size_t kSize = std::extent_v<decltype(Packet::ray.tfar)>;
  for (size_t first = 0; first < outcomes.size(); first += kSize) {
    const size_t count = std::min(kSize, outcomes.size() - first);
    alignas(64) std::array<int, kSize> valid;
    Packet packet;
    auto& rays = packet.ray;
    for (size_t i = 0; i < kSize; ++i) {
      const RTCRay ray = ray_of(first + std::min(i, count - 1));
      valid[i] = i < count ? -1 : 0;
      rays.org_x[i] = ray.org_x, rays.org_y[i] = ray.org_y, rays.org_z[i] = ray.org_z;
      rays.dir_x[i] = ray.dir_x, rays.dir_y[i] = ray.dir_y, rays.dir_z[i] = ray.dir_z;
      rays.tnear[i] = 0, rays.tfar[i] = ray.tfar, rays.time[i] = 0;
      rays.mask[i] = ray.mask, rays.flags[i] = 0;
      packet.hit.geomID[i] = RTC_INVALID_GEOMETRY_ID;
      packet.hit.primID[i] = 0;
    }
    any_hit ? Call(kOccluded, &rays, valid.data(), scene)
            : Call(kIntersect, &packet, valid.data(), scene);
    for (size_t i = 0; i < count; ++i)
      outcomes[first + i] =
          OutcomeOf(any_hit, rays.tfar[i], packet.hit.geomID[i], packet.hit.primID[i]);
  }
}

void Cast(RTCScene scene, int packet_size, const auto&... arguments) {
  switch (packet_size) {
    case 4:
      return CastPackets<RTCRayHit4, rtcIntersect4, rtcOccluded4>(scene, arguments...);
    case 8:
      return CastPackets<RTCRayHit8, rtcIntersect8, rtcOccluded8>(scene, arguments...);
    case 16:
      return CastPackets<RTCRayHit16, rtcIntersect16, rtcOccluded16>(scene, arguments...);
    default:
      return CastSingly(scene, arguments...);
  }
}

// Finds the triangle with the least kSquaredDistance. Each nearer one shrinks the search radius.
template <auto kSquaredDistance>
Outcome Closest(RTCScene scene, const Corners* corners, const Vec3& p, float radius) {
  struct State {
    const Corners* corners;
    float squared;
    Outcome best = Outcome::Miss();
  } state{corners, radius * radius};
  RTCPointQuery query{p.x, p.y, p.z, 0, radius};
  RTCPointQueryContext context;
  rtcInitPointQueryContext(&context);
  const auto visit = [](RTCPointQueryFunctionArguments* args) {
    auto& found = *static_cast<State*>(args->userPtr);
    const float squared = kSquaredDistance(found.corners[args->primID],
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

RTCDevice NewDevice(const EmbreeSettings& settings) {
  const std::string options = "hugepages=1,threads=" + std::to_string(settings.build_threads) +
                              (settings.only_avx2 ? ",max_isa=avx2" : "");
  return rtcNewDevice(options.c_str());
}

}  // namespace

std::string DescribeEmbree() {
  return std::string("Embree " RTC_VERSION_STRING) +
         (kHasBestPeers ? "" : ", which stands in for Embree 4 and Jolt");
}

EmbreePeer::EmbreePeer(const Subject& subject, const EmbreeSettings& settings)
    : subject_(subject), device_(NewDevice(settings)), scene_(rtcNewScene(device_)) {
  const std::vector<Vec3>& vertices = subject.mesh.vertices;
  corners_.reserve(subject.mesh.triangles.size());
  for (const auto& [a, b, c] : subject.mesh.triangles)
    corners_.push_back({vertices[a], vertices[b], vertices[c]});
  const auto count_bytes = [](void* total, ssize_t change, bool) {
    *static_cast<std::atomic<int64_t>*>(total) += change;
    return true;
  };
  rtcSetDeviceMemoryMonitorFunction(device_, count_bytes, &bytes_);
  rtcSetSceneFlags(scene_, RTC_SCENE_FLAG_ROBUST);
  rtcSetSceneBuildQuality(
      scene_, settings.high_quality ? RTC_BUILD_QUALITY_HIGH : RTC_BUILD_QUALITY_MEDIUM);
  RTCGeometry geometry = rtcNewGeometry(device_, RTC_GEOMETRY_TYPE_TRIANGLE);
  const auto copy = [&](RTCBufferType type, RTCFormat format, const auto& array) {
    std::memcpy(rtcSetNewGeometryBuffer(geometry, type, 0, format, sizeof(array[0]), array.size()),
                array.data(), array.size() * sizeof(array[0]));
  };
  copy(RTC_BUFFER_TYPE_VERTEX, RTC_FORMAT_FLOAT3, vertices);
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

std::vector<int> EmbreePeer::PacketSizes(const Query& query) const {
  if (KindOf(query) == Kind::kThick || KindOf(query) == Kind::kNearest) return {1};
  if (rtcGetDeviceProperty(device_, RTC_DEVICE_PROPERTY_NATIVE_RAY16_SUPPORTED) == 0)
    return {1, 4, 8};
  return {1, 4, 8, 16};
}

void EmbreePeer::Run(const Query& query, std::vector<Outcome>& outcomes, int packet_size) const {
  const FlushDenormals flush;
  outcomes.resize(ItemCount(query));
  const auto answer = [&]<typename K>(const K& kind) {
    if constexpr (requires { RayOf(subject_, kind, 0); }) {
      bool any_hit = false;
      if constexpr (std::is_same_v<K, Raycast>) any_hit = kind.any_hit;
      Cast(
          scene_, packet_size, any_hit, [&](size_t item) { return RayOf(subject_, kind, item); },
          std::span(outcomes));
    } else if constexpr (std::is_same_v<K, Thick>) {
      std::ranges::transform(kind.points, outcomes.begin(), [&](const Vec3& p) {
        return Closest<SquaredSlabDistance>(scene_, corners_.data(), p, kind.half_thickness);
      });
    } else if constexpr (std::is_same_v<K, Nearest>) {
      std::ranges::transform(kind.points, outcomes.begin(), [&](const Vec3& p) {
        return Closest<SquaredDistance>(scene_, corners_.data(), p, kind.max_distance);
      });
    }
  };
  std::visit(answer, query.kind);
}

}  // namespace trihit::bench
