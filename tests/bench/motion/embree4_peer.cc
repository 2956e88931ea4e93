#include "tests/bench/motion/embree4_peer.h"

// Jolt's other headers need this one first.
#include <Jolt/Jolt.h>
// Embree asks for denormals to be flushed, and leaves that to its caller.
#include <Jolt/Core/FPFlushDenormals.h>
#include <embree4/rtcore.h>

#include <cmath>
#include <cstring>
#include <memory>
#include <stdexcept>

namespace trihit::bench {
namespace {

class EmbreeField {
 public:
  EmbreeField(const Mesh& level, const Mesh& rock, EmbreeInstances instances)
      : in_array_(instances == EmbreeInstances::kOneArray),
        device_(rtcNewDevice("threads=1")),
        level_(NewMeshScene(level)),
        rock_(NewMeshScene(rock)),
        rocks_(NewScene(in_array_ ? RTC_BUILD_QUALITY_MEDIUM : RTC_BUILD_QUALITY_HIGH)) {
    geometries_.resize(in_array_ ? 1 : kRockCount);
    for (RTCGeometry& geometry : geometries_) {
      geometry = rtcNewGeometry(
          device_, in_array_ ? RTC_GEOMETRY_TYPE_INSTANCE_ARRAY : RTC_GEOMETRY_TYPE_INSTANCE);
      rtcSetGeometryInstancedScene(geometry, rock_);
      rtcAttachGeometry(rocks_, geometry);
      rtcReleaseGeometry(geometry);
    }
    if (in_array_) {
      array_ =
          rtcSetNewGeometryBuffer(geometries_[0], RTC_BUFFER_TYPE_TRANSFORM, 0,
                                  RTC_FORMAT_FLOAT3X4_ROW_MAJOR, sizeof(Transform), kRockCount);
    }
  }
  EmbreeField(const EmbreeField&) = delete;
  EmbreeField& operator=(const EmbreeField&) = delete;

  ~EmbreeField() {
    for (RTCScene scene : {rocks_, rock_, level_}) rtcReleaseScene(scene);
    rtcReleaseDevice(device_);
  }

  void MoveRocks(std::span<const Transform> transforms) {
    [[maybe_unused]] const JPH::FPFlushDenormals flush;
    if (in_array_) {
      std::memcpy(array_, transforms.data(), transforms.size_bytes());
      rtcUpdateGeometryBuffer(geometries_[0], RTC_BUFFER_TYPE_TRANSFORM, 0);
      rtcCommitGeometry(geometries_[0]);
    } else {
      for (size_t i = 0; i < transforms.size(); ++i) {
        rtcSetGeometryTransform(geometries_[i], 0, RTC_FORMAT_FLOAT3X4_ROW_MAJOR, &transforms[i]);
        rtcCommitGeometry(geometries_[i]);
      }
    }
    rtcCommitScene(rocks_);
    if (const RTCError error = rtcGetDeviceError(device_); error != RTC_ERROR_NONE) {
      throw std::runtime_error(rtcGetErrorString(error));
    }
  }

  void Cast(std::span<const Segment> rays, Result& result) const {
    [[maybe_unused]] const JPH::FPFlushDenormals flush;
    result.outcomes.resize(rays.size());
    result.distances.resize(rays.size());
    result.instances.resize(rays.size());
    for (size_t i = 0; i < rays.size(); ++i) {
      const auto& [from, to] = rays[i];
      const Vec3 way = {to.x - from.x, to.y - from.y, to.z - from.z};
      RTCRayHit cast;
      cast.ray = {from.x, from.y, from.z, 0, way.x, way.y, way.z, 0, 1, ~0U, 0, 0};
      cast.hit.geomID = RTC_INVALID_GEOMETRY_ID;
      cast.hit.instID[0] = RTC_INVALID_GEOMETRY_ID;
      rtcIntersect1(level_, &cast);
      rtcIntersect1(rocks_, &cast);
      const bool hit = cast.hit.geomID != RTC_INVALID_GEOMETRY_ID;
      result.outcomes[i] = hit ? Outcome::Hit(cast.hit.primID) : Outcome::Miss();
      result.distances[i] =
          hit ? cast.ray.tfar * std::sqrt(way.x * way.x + way.y * way.y + way.z * way.z) : NAN;
      result.instances[i] = cast.hit.instID[0] != RTC_INVALID_GEOMETRY_ID ? 1 : 0;
    }
  }

 private:
  RTCScene NewScene(RTCBuildQuality quality) const {
    RTCScene scene = rtcNewScene(device_);
    rtcSetSceneFlags(scene, RTC_SCENE_FLAG_ROBUST);
    rtcSetSceneBuildQuality(scene, quality);
    return scene;
  }

  RTCScene NewMeshScene(const Mesh& mesh) const {
    RTCScene scene = NewScene(RTC_BUILD_QUALITY_HIGH);
    RTCGeometry geometry = rtcNewGeometry(device_, RTC_GEOMETRY_TYPE_TRIANGLE);
    const auto copy = [&](RTCBufferType type, RTCFormat format, const auto& array) {
      std::memcpy(
          rtcSetNewGeometryBuffer(geometry, type, 0, format, sizeof(array[0]), array.size()),
          array.data(), array.size() * sizeof(array[0]));
    };
    copy(RTC_BUFFER_TYPE_VERTEX, RTC_FORMAT_FLOAT3, mesh.vertices);
    copy(RTC_BUFFER_TYPE_INDEX, RTC_FORMAT_UINT3, mesh.triangles);
    rtcCommitGeometry(geometry);
    rtcAttachGeometry(scene, geometry);
    rtcReleaseGeometry(geometry);
    rtcCommitScene(scene);
    return scene;
  }

  bool in_array_;
  RTCDevice device_;
  RTCScene level_;
  RTCScene rock_;
  RTCScene rocks_;
  // These belong to `rocks_`.
  std::vector<RTCGeometry> geometries_;
  void* array_ = nullptr;
};

}  // namespace

Caster MakeEmbreeCaster(const Mesh& level, const Mesh& rock, EmbreeInstances instances) {
  const auto field = std::make_shared<EmbreeField>(level, rock, instances);
  return {[field](const Frame& frame) { field->MoveRocks(frame.scene.placements[1].transforms); },
          [field](std::span<const Segment> rays, Result& result) { field->Cast(rays, result); }};
}

}  // namespace trihit::bench
