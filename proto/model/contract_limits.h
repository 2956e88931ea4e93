// The limits of the contract. Those that an operator can change are flags of trihitd.

#pragma once

#include <cstddef>
#include <cstdint>

namespace trihit {

// This limit keeps the products in every predicate within a double's range.
inline constexpr float kMaxCoordinate = 1e9F;

// With every detail, the response to the largest request still fits in kMaxMessageBytes. An
// item counts as many times as its kind's kWeight says.
inline constexpr size_t kMaxQueriesPerRequest = 1024;
inline constexpr size_t kMaxItemsPerRequest = 65536;
inline constexpr size_t kMaxMessageBytes = size_t{4} << 20;
inline constexpr size_t kMaxErrorBytes = 512;
inline constexpr uint32_t kMaxHits = 256;

// These hold for a request in all, and so for one scene in an engine too.
inline constexpr size_t kMaxScenesPerRequest = 1024;
inline constexpr size_t kMaxPlacements = 4096;
inline constexpr size_t kMaxInstances = 32768;

// These limits keep the indices into a mesh and its search structures within 31 bits.
inline constexpr size_t kMaxTriangles = 100'000'000;
inline constexpr size_t kMaxVertices = 3 * kMaxTriangles;

// These limits keep a MeshInfo within kMaxMessageBytes.
inline constexpr size_t kMaxGroups = 16384;
inline constexpr size_t kMaxNameBytes = 128;

// NaN is not valid.
constexpr bool IsValidCoordinate(float value) {
  return value >= -kMaxCoordinate && value <= kMaxCoordinate;
}

}  // namespace trihit
