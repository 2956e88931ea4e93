#pragma once

#include <atomic>
#include <string>
#include <vector>

#include "server/geometry/corners.h"
#include "tests/bench/engine/workload.h"
#include "trihit/query.h"

struct RTCDeviceTy;
struct RTCSceneTy;

namespace trihit::bench {

// Without these, which are Embree 4 and Jolt, the only peer is Debian's Embree 3.
inline constexpr bool kHasBestPeers = TRIHIT_BEST_PEERS;

// Names the version of Embree, and says so if it is only a stand-in.
std::string DescribeEmbree();

struct EmbreeSettings {
  // This splits triangles. It is better for some meshes and kinds and worse for others.
  bool high_quality = false;
  bool only_avx2 = false;
  int build_threads = 1;
};

// Answers trihit's queries with Embree. The subject must outlive it.
class EmbreePeer {
 public:
  explicit EmbreePeer(const Subject& subject, const EmbreeSettings& settings = {});
  ~EmbreePeer();
  EmbreePeer(const EmbreePeer&) = delete;
  EmbreePeer& operator=(const EmbreePeer&) = delete;

  // Returns the numbers of rays in a packet that are worth trying. The first is 1.
  std::vector<int> PacketSizes(const Query& query) const;

  // Fills an outcome for each item. It has no answer for Inside, Sweep or Move, and ignores filters
  // and details.
  void Run(const Query& query, std::vector<Outcome>& outcomes, int packet_size = 1) const;

  // How long indexing took, without setting up the device or copying the mesh.
  double build_seconds() const { return build_seconds_; }
  // What it holds, with its copy of the mesh.
  int64_t bytes() const { return bytes_; }

 private:
  const Subject& subject_;
  // Embree's callbacks are quicker with these than with the mesh's indices.
  std::vector<Corners> corners_;
  std::atomic<int64_t> bytes_ = 0;
  RTCDeviceTy* device_;
  RTCSceneTy* scene_;
  double build_seconds_ = 0;
};

}  // namespace trihit::bench
