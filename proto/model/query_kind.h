// Queries of any kind, for code that only counts, cuts or carries them. An item is a point or a
// segment.

#ifndef TRIHIT_PROTO_MODEL_QUERY_KIND_H_
#define TRIHIT_PROTO_MODEL_QUERY_KIND_H_

#include <array>
#include <optional>
#include <span>
#include <string_view>

#include "trihit/query.h"

namespace trihit {

// In the order of Query::kind.
enum class Kind { kLocate, kThick, kNearest, kGround, kRaycast, kInside };

inline constexpr std::array kAllKinds = {Kind::kLocate, Kind::kThick,   Kind::kNearest,
                                         Kind::kGround, Kind::kRaycast, Kind::kInside};
inline constexpr std::array kAllAlgorithms = {Algorithm::kExact, Algorithm::kBarycentric,
                                              Algorithm::kDotProduct, Algorithm::kParametric};

// The names that flags, reports and metrics use, such as "raycast" and "dot-product".
std::string_view KindName(Kind kind);
std::string_view AlgorithmName(Algorithm algorithm);
std::optional<Kind> ParseKind(std::string_view name);
std::optional<Algorithm> ParseAlgorithm(std::string_view name);

inline Kind KindOf(const Query& query) { return static_cast<Kind>(query.kind.index()); }

constexpr size_t FloatsPerItem(Kind kind) {
  return kind == Kind::kLocate ? 2 : kind == Kind::kRaycast ? 6 : 3;
}
constexpr bool HasDistances(Kind kind) {
  return kind == Kind::kThick || kind == Kind::kNearest || kind == Kind::kRaycast;
}
constexpr bool HasHeights(Kind kind) { return kind == Kind::kGround; }

std::span<const float> Coordinates(const Query& query);

// Points the query at `coordinates`, which hold whole items.
void SetCoordinates(Query& query, std::span<const float> coordinates);

inline size_t ItemCount(const Query& query) {
  return Coordinates(query).size() / FloatsPerItem(KindOf(query));
}

}  // namespace trihit

#endif  // TRIHIT_PROTO_MODEL_QUERY_KIND_H_
