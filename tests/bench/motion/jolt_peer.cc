#include "tests/bench/motion/jolt_peer.h"

// Jolt's other headers need this one first.
#include <Jolt/Jolt.h>
// The rest of Jolt.
#include <Jolt/Core/FPFlushDenormals.h>
#include <Jolt/Core/Factory.h>
#include <Jolt/Core/TempAllocator.h>
#include <Jolt/Physics/Body/BodyCreationSettings.h>
#include <Jolt/Physics/Character/CharacterVirtual.h>
#include <Jolt/Physics/Collision/BroadPhase/BroadPhaseLayerInterfaceTable.h>
#include <Jolt/Physics/Collision/CastResult.h>
#include <Jolt/Physics/Collision/CollisionDispatch.h>
#include <Jolt/Physics/Collision/RayCast.h>
#include <Jolt/Physics/Collision/Shape/CapsuleShape.h>
#include <Jolt/Physics/Collision/Shape/MeshShape.h>
#include <Jolt/Physics/Collision/Shape/SphereShape.h>
#include <Jolt/Physics/PhysicsSystem.h>
#include <Jolt/RegisterTypes.h>

#include <memory>
#include <stdexcept>
#include <vector>

namespace trihit::bench {
namespace {

// Jolt is quickest with this many triangles in a leaf. Its default is 8.
constexpr JPH::uint kLeafForShapes = 2;
constexpr JPH::uint kLeafForRays = 4;
// Characters gather fewer contacts than with the default of 0.1 m, and walk as far. With 0 they get
// stuck.
constexpr float kPredictiveContactDistance = 0.01F;

JPH::Vec3 ToJolt(const Vec3& v) { return {v.x, v.y, v.z}; }

void StartJolt() {
  if (JPH::Factory::sInstance != nullptr) return;
  JPH::RegisterDefaultAllocator();
  JPH::Factory::sInstance = new JPH::Factory();
  JPH::RegisterTypes();
}

JPH::ShapeRefC MakeMeshShape(const Mesh& mesh, JPH::uint triangles_per_leaf) {
  JPH::VertexList vertices;
  for (const Vec3& v : mesh.vertices) vertices.emplace_back(v.x, v.y, v.z);
  JPH::IndexedTriangleList triangles;
  for (const auto& [a, b, c] : mesh.triangles) triangles.emplace_back(a, b, c, 0);
  JPH::MeshShapeSettings settings(std::move(vertices), std::move(triangles));
  settings.mMaxTrianglesPerLeaf = triangles_per_leaf;
  const JPH::ShapeSettings::ShapeResult shape = settings.Create();
  if (shape.HasError()) throw std::runtime_error(shape.GetError().c_str());
  return shape.Get();
}

// Keeps only the fraction of the first hit, which is cheaper than Jolt's own collector.
class FirstFraction final : public JPH::CastShapeCollector {
 public:
  void AddHit(const JPH::ShapeCastResult& hit) override {
    if (hit.GetEarlyOutFraction() >= GetEarlyOutFraction()) return;
    UpdateEarlyOutFraction(hit.GetEarlyOutFraction());
    fraction = hit.mFraction;
  }

  float fraction = std::numeric_limits<float>::quiet_NaN();
};

// Casts straight at the mesh's shape, which skips the broad phase and the bodies' locks.
void CastShapes(const JPH::Shape& level, const Sweep& sweep, Result& result) {
  [[maybe_unused]] const JPH::FPFlushDenormals flush;
  const JPH::ShapeRefC shape =
      sweep.half_axis.y == 0
          ? JPH::ShapeRefC(new JPH::SphereShape(sweep.radius))
          : JPH::ShapeRefC(new JPH::CapsuleShape(sweep.half_axis.y, sweep.radius));
  const JPH::AABox bounds = shape->GetLocalBounds();
  JPH::ShapeCastSettings settings;
  settings.SetBackFaceMode(JPH::EBackFaceMode::CollideWithBackFaces);
  settings.mActiveEdgeMode = JPH::EActiveEdgeMode::CollideWithAll;
  settings.mUseShrunkenShapeAndConvexRadius = true;
  const JPH::ShapeFilter all_shapes;
  const JPH::Vec3 unscaled = JPH::Vec3::sOne();
  result.outcomes.resize(sweep.segments.size());
  result.distances.resize(sweep.segments.size());
  for (size_t i = 0; i < sweep.segments.size(); ++i) {
    const JPH::Vec3 start = ToJolt(sweep.segments[i].start);
    const JPH::Vec3 direction = ToJolt(sweep.segments[i].end) - start;
    const JPH::ShapeCast cast(shape, unscaled, JPH::Mat44::sTranslation(start), direction,
                              {bounds.mMin + start, bounds.mMax + start});
    FirstFraction first;
    JPH::CollisionDispatch::sCastShapeVsShapeLocalSpace(
        cast, settings, &level, unscaled, all_shapes, JPH::Mat44::sIdentity(), {}, {}, first);
    result.outcomes[i] = std::isnan(first.fraction) ? Outcome::Miss() : Outcome::Hit(0);
    result.distances[i] = first.fraction * direction.Length();
  }
}

// A physics system whose one body is the level, and the characters that walk in it.
class JoltWorld {
 public:
  explicit JoltWorld(const Mesh& mesh) {
    layers_.MapObjectToBroadPhaseLayer(0, JPH::BroadPhaseLayer(0));
    system_.Init(1, 1, 1, 1, layers_, all_layers_, all_pairs_);
    system_.GetBodyInterface().CreateAndAddBody(
        {MakeMeshShape(mesh, kLeafForShapes), JPH::RVec3::sZero(), JPH::Quat::sIdentity(),
         JPH::EMotionType::Static, 0},
        JPH::EActivation::DontActivate);
    system_.OptimizeBroadPhase();
  }

  void Step(const Move& move, Result& result) {
    [[maybe_unused]] const JPH::FPFlushDenormals flush;
    if (characters_.empty()) AddCharacters(move);
    const JPH::CharacterVirtual::ExtendedUpdateSettings settings = {
        .mStickToFloorStepDown = {0, -move.step_down.value_or(move.step_up), 0},
        .mWalkStairsStepUp = {0, move.step_up, 0}};
    // A character's shape floats this far above its position.
    const JPH::Vec3 padding(0, *move.skin, 0);
    result.outcomes.resize(characters_.size());
    result.ends.resize(characters_.size());
    for (size_t i = 0; i < characters_.size(); ++i) {
      JPH::CharacterVirtual& character = *characters_[i];
      const JPH::Vec3 start = ToJolt(move.segments[i].start);
      if (start != character.GetPosition() + padding) character.SetPosition(start - padding);
      character.SetLinearVelocity((ToJolt(move.segments[i].end) - start) / kTickSeconds);
      character.ExtendedUpdate(kTickSeconds, {0, -kGravity, 0}, settings, {}, {}, {}, {},
                               allocator_);
      const JPH::Vec3 end = character.GetPosition() + padding;
      result.ends[i] = {end.GetX(), end.GetY(), end.GetZ()};
      const bool stands = character.GetGroundState() == JPH::CharacterBase::EGroundState::OnGround;
      result.outcomes[i] = stands ? Outcome::Hit(0) : Outcome::Miss();
    }
  }

 private:
  void AddCharacters(const Move& move) {
    JPH::CharacterVirtualSettings settings;
    settings.mShape = new JPH::CapsuleShape(move.height / 2 - move.radius, move.radius);
    settings.mShapeOffset = {0, move.height / 2, 0};
    // Only the lower half sphere can rest on the ground.
    settings.mSupportingVolume = {JPH::Vec3::sAxisY(), -move.radius};
    settings.mMaxSlopeAngle = JPH::DegreesToRadians(move.max_slope_degrees);
    settings.mCharacterPadding = *move.skin;
    settings.mPredictiveContactDistance = kPredictiveContactDistance;
    while (characters_.size() < move.segments.size()) {
      characters_.emplace_back(new JPH::CharacterVirtual(&settings, JPH::RVec3::sZero(),
                                                         JPH::Quat::sIdentity(), &system_));
    }
  }

  JPH::BroadPhaseLayerInterfaceTable layers_{1, 1};
  JPH::ObjectVsBroadPhaseLayerFilter all_layers_;
  JPH::ObjectLayerPairFilter all_pairs_;
  JPH::PhysicsSystem system_;
  JPH::TempAllocatorImpl allocator_{4 << 20};
  std::vector<JPH::Ref<JPH::CharacterVirtual>> characters_;
};

class JoltField {
 public:
  JoltField(const Mesh& level, const Mesh& rock) : level_(MakeMeshShape(level, kLeafForRays)) {
    layers_.MapObjectToBroadPhaseLayer(0, JPH::BroadPhaseLayer(0));
    system_.Init(kRockCount, 1, 1, 1, layers_, all_layers_, all_pairs_);
    const JPH::BodyCreationSettings settings(MakeMeshShape(rock, kLeafForRays), JPH::RVec3::sZero(),
                                             JPH::Quat::sIdentity(), JPH::EMotionType::Static, 0);
    JPH::BodyInterface& bodies = system_.GetBodyInterfaceNoLock();
    for (JPH::BodyID& id : rocks_) id = bodies.CreateBody(settings)->GetID();
    // Adding reorders the array that it is given.
    std::vector<JPH::BodyID> added = rocks_;
    bodies.AddBodiesFinalize(added.data(), kRockCount,
                             bodies.AddBodiesPrepare(added.data(), kRockCount),
                             JPH::EActivation::DontActivate);
  }

  void MoveRocks(std::span<const Pose> poses) {
    [[maybe_unused]] const JPH::FPFlushDenormals flush;
    JPH::BodyInterface& bodies = system_.GetBodyInterfaceNoLock();
    for (size_t i = 0; i < poses.size(); ++i) {
      const auto [x, y, z, w] = poses[i].rotation;
      bodies.SetPositionAndRotation(rocks_[i], ToJolt(poses[i].position), {x, y, z, w},
                                    JPH::EActivation::DontActivate);
    }
  }

  void Cast(std::span<const Segment> rays, Result& result) const {
    [[maybe_unused]] const JPH::FPFlushDenormals flush;
    result.outcomes.resize(rays.size());
    result.distances.resize(rays.size());
    result.instances.resize(rays.size());
    for (size_t i = 0; i < rays.size(); ++i) {
      const JPH::Vec3 start = ToJolt(rays[i].start);
      const JPH::Vec3 way = ToJolt(rays[i].end) - start;
      JPH::RayCastResult first;
      const bool on_level = level_->CastRay(JPH::RayCast{start, way}, {}, first);
      system_.GetNarrowPhaseQueryNoLock().CastRay(JPH::RRayCast{start, way}, first);
      const bool on_rock = !first.mBodyID.IsInvalid();
      result.outcomes[i] = on_level || on_rock ? Outcome::Hit(0) : Outcome::Miss();
      result.distances[i] = on_level || on_rock ? first.mFraction * way.Length() : NAN;
      result.instances[i] = on_rock ? 1 : 0;
    }
  }

  void OptimizeBroadPhase() { system_.OptimizeBroadPhase(); }

 private:
  JPH::ShapeRefC level_;
  JPH::BroadPhaseLayerInterfaceTable layers_{1, 1};
  JPH::ObjectVsBroadPhaseLayerFilter all_layers_;
  JPH::ObjectLayerPairFilter all_pairs_;
  JPH::PhysicsSystem system_;
  std::vector<JPH::BodyID> rocks_ = std::vector<JPH::BodyID>(kRockCount);
};

}  // namespace

JoltRays MakeJoltRays(const Mesh& mesh) {
  StartJolt();
  const JPH::ShapeRefC shape = MakeMeshShape(mesh, kLeafForRays);
  const auto cast = [shape](std::span<const Segment> rays, std::vector<Outcome>& outcomes) {
    [[maybe_unused]] const JPH::FPFlushDenormals flush;
    outcomes.resize(rays.size());
    for (size_t i = 0; i < rays.size(); ++i) {
      const JPH::Vec3 start = ToJolt(rays[i].start);
      JPH::RayCastResult first;
      const bool hit = shape->CastRay(JPH::RayCast{start, ToJolt(rays[i].end) - start}, {}, first);
      outcomes[i] = hit ? Outcome::Hit(0) : Outcome::Miss();
    }
  };
  return {cast, shape->GetStats().mSizeBytes};
}

Sweeper MakeJoltSweeper(const Mesh& mesh) {
  StartJolt();
  return [level = MakeMeshShape(mesh, kLeafForShapes)](const Sweep& sweep, Result& result) {
    CastShapes(*level, sweep, result);
  };
}

Mover MakeJoltMover(const Mesh& mesh) {
  StartJolt();
  return [world = std::make_shared<JoltWorld>(mesh)](const Move& move, Result& result) {
    world->Step(move, result);
  };
}

Caster MakeJoltCaster(const Mesh& level, const Mesh& rock) {
  StartJolt();
  const auto field = std::make_shared<JoltField>(level, rock);
  return {[field](const Frame& frame) { field->MoveRocks(frame.poses); },
          [field](std::span<const Segment> rays, Result& result) { field->Cast(rays, result); },
          [field] { field->OptimizeBroadPhase(); }};
}

}  // namespace trihit::bench
