#pragma once

#include <vector>

#include "tests/bench/engine/workload.h"
#include "trihit/query.h"

struct RTCDeviceTy;
struct RTCSceneTy;

namespace trihit::bench {

// Answers trihit's queries with Embree, in the quickest way that it offers. The subject must
// outlive it.
class EmbreePeer {
 public:
  // kHigh splits triangles. It is better for some meshes and kinds and worse for others.
  enum class Quality { kDefault, kHigh };

  explicit EmbreePeer(const Subject& subject, Quality quality = Quality::kDefault,
                      int build_threads = 1);
  ~EmbreePeer();
  EmbreePeer(const EmbreePeer&) = delete;
  EmbreePeer& operator=(const EmbreePeer&) = delete;

  // Fills an outcome for each item. It has no answer for Inside, Sweep or Move, and ignores filters
  // and details.
  void Run(const Query& query, std::vector<Outcome>& outcomes) const;

  // How long indexing took, without setting up the device or copying the mesh.
  double build_seconds() const { return build_seconds_; }

 private:
  Outcome Ask(const Locate& kind, size_t item) const;
  Outcome Ask(const Thick& kind, size_t item) const;
  Outcome Ask(const Nearest& kind, size_t item) const;
  Outcome Ask(const Ground& kind, size_t item) const;
  Outcome Ask(const Raycast& kind, size_t item) const;
  Outcome CastDown(const Vec3& from, float length) const;

  const Subject& subject_;
  RTCDeviceTy* device_;
  RTCSceneTy* scene_;
  double build_seconds_ = 0;
};

}  // namespace trihit::bench
