// Handles a query of any kind through its KindTraits. An item is one point or one segment.

#pragma once

#include <array>
#include <optional>
#include <span>
#include <string_view>
#include <utility>

#include "proto/model/contract_limits.h"
#include "proto/model/kinds/ground.h"
#include "proto/model/kinds/inside.h"
#include "proto/model/kinds/locate.h"
#include "proto/model/kinds/move.h"
#include "proto/model/kinds/nearest.h"
#include "proto/model/kinds/raycast.h"
#include "proto/model/kinds/sweep.h"
#include "proto/model/kinds/thick.h"

namespace trihit {

using KindVariant = decltype(Query::kind);

// The index of an alternative of Query::kind.
enum class Kind { kLocate, kThick, kNearest, kGround, kRaycast, kInside, kSweep, kMove };
static_assert(static_cast<size_t>(Kind::kMove) + 1 == std::variant_size_v<KindVariant>);

template <typename K>
inline constexpr Kind kKindOf = static_cast<Kind>(KindVariant(K{}).index());

// The items of a Locate, a Thick and so on, as a span of their own type.
template <typename K>
constexpr auto ItemsOf(const K& kind) {
  return kind.*KindTraits<K>::kItems;
}

// What a kind's traits say, for code that learns the kind only at run time.
struct KindInfo {
  template <typename K, typename Traits = KindTraits<K>>
  explicit constexpr KindInfo(const K& kind)
      : name(Traits::kName),
        summary(Traits::kSummary),
        example(Traits::kExample),
        floats_per_item(sizeof(ItemsOf(kind)[0]) / sizeof(float)),
        weight(Traits::kWeight),
        filled(Traits::kFilled),
        on_request(Traits::kOnRequest),
        takes_slope_filter(Traits::kSlopeFilterError.empty()) {}

  std::string_view name;
  std::string_view summary;
  std::string_view example;
  size_t floats_per_item;
  size_t weight;
  ColumnSet filled;
  ColumnSet on_request;
  bool takes_slope_filter;
};

// These have an element for each alternative of Query::kind.
inline constexpr auto kKindDefaults = []<typename... Ks>(const std::variant<Ks...>&) {
  return std::array{KindVariant(Ks{})...};
}(KindVariant());

inline constexpr auto kKindInfos = []<typename... Ks>(const std::variant<Ks...>&) {
  return std::array{KindInfo(Ks{})...};
}(KindVariant());

inline constexpr auto kAllKinds = []<size_t... kIndex>(std::index_sequence<kIndex...>) {
  return std::array{static_cast<Kind>(kIndex)...};
}(std::make_index_sequence<kKindInfos.size()>());

inline constexpr std::array kAllAlgorithms = {Algorithm::kExact, Algorithm::kBarycentric,
                                              Algorithm::kDotProduct, Algorithm::kParametric};

inline Kind KindOf(const Query& query) { return static_cast<Kind>(query.kind.index()); }
constexpr const KindInfo& InfoOf(Kind kind) { return kKindInfos[static_cast<size_t>(kind)]; }

// The names that flags, reports and metrics use, such as "raycast" and "dot-product".
constexpr std::string_view KindName(Kind kind) { return InfoOf(kind).name; }
std::string_view AlgorithmName(Algorithm algorithm);
std::vector<std::string_view> KindNames();
std::optional<Kind> ParseKind(std::string_view name);
std::optional<Algorithm> ParseAlgorithm(std::string_view name);

constexpr size_t FloatsPerItem(Kind kind) { return InfoOf(kind).floats_per_item; }
constexpr bool Takes2dPoints(Kind kind) { return FloatsPerItem(kind) == 2; }
constexpr bool TakesSegments(Kind kind) { return FloatsPerItem(kind) == 6; }
constexpr std::string_view ItemName(Kind kind) { return TakesSegments(kind) ? "segment" : "point"; }
constexpr bool HasDistances(Kind kind) {
  return (InfoOf(kind).filled & ColumnOf(&ResultView::distances)) != 0;
}
constexpr bool HasHeights(Kind kind) {
  return (InfoOf(kind).filled & ColumnOf(&ResultView::heights)) != 0;
}

// Calls `visit` with the ParameterInfo and the value of each parameter of a KindVariant.
void ForEachParameter(auto& variant, const auto& visit) {
  std::visit(
      [&]<typename K>(K& kind) {
        std::apply(
            [&](const auto&... parameter) { (visit(parameter, kind.*parameter.member), ...); },
            KindTraits<std::remove_const_t<K>>::kParameters);
      },
      variant);
}

std::span<const float> Coordinates(const Query& query);

// Points the query at `coordinates`, which hold whole items.
void SetCoordinates(Query& query, std::span<const float> coordinates);

// The same query, for `count` of its items from `first` on.
Query SliceItems(Query query, size_t first, size_t count);

inline size_t ItemCount(const Query& query) {
  return std::visit([](const auto& kind) { return ItemsOf(kind).size(); }, query.kind);
}

// The columns that the query fills, and the length of each.
inline ColumnSet ColumnsOf(const Query& query, bool asks_scene = false) {
  constexpr ColumnSet kOutcomes = ColumnOf(&ResultView::outcomes);
  constexpr ColumnSet kInstances = ColumnOf(&ResultView::instances);
  return kOutcomes | InfoOf(KindOf(query)).filled | RequestedColumns(query.details) |
         (asks_scene ? kInstances : 0);
}
// A max_hits that is out of range counts as 1 here, so that a refused query takes no more memory.
constexpr uint32_t EntriesPerItem(uint32_t max_hits) {
  return max_hits == 0 || max_hits > kMaxHits ? 1 : max_hits;
}
inline size_t EntryCount(const Query& query) {
  return ItemCount(query) * EntriesPerItem(query.max_hits);
}

// Whether two queries have the same kind, parameters, filter, details and max_hits.
bool SameExceptItems(const Query& a, const Query& b);

}  // namespace trihit
