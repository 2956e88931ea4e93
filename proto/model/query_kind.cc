#include "proto/model/query_kind.h"

#include <algorithm>

namespace trihit {
namespace {

static_assert(sizeof(Vec2) == 2 * sizeof(float) && sizeof(Vec3) == 3 * sizeof(float) &&
              sizeof(Segment) == 6 * sizeof(float));

// Whether `Struct` has members of these types, and no more.
template <typename Struct, typename... Members>
concept HasOnly =
    requires(Members... members) { Struct{members...}; } && !requires(Members... members) {
      Struct{members..., {}};
    };

template <typename K>
auto ParameterValues(const K& kind) {
  return std::apply(
      [&]<typename... Values>(const Parameter<K, Values>&... parameter) {
        static_assert(HasOnly<K, decltype(ItemsOf(kind)), Values...>,
                      "kParameters must list each member after the items, in order");
        return std::tie(kind.*parameter.member...);
      },
      KindTraits<K>::kParameters);
}

// The structured bindings make a new member of Query or Filter a compile error until it is listed.
auto SharedMembers(const Query& query) {
  const auto& [kind, filter, details, max_hits] = query;
  const auto& [only_groups, skip_groups, max_slope_degrees, skip_instances] = filter;
  return std::tuple_cat(std::tuple(kind.index(), RequestedColumns(details), max_hits),
                        std::tie(only_groups, skip_groups, max_slope_degrees, skip_instances));
}

template <typename Item>
void View(std::span<const float> floats, std::span<const Item>& items) {
  items = {reinterpret_cast<const Item*>(floats.data()), floats.size_bytes() / sizeof(Item)};
}

}  // namespace

std::string_view AlgorithmName(Algorithm algorithm) {
  static constexpr std::array<std::string_view, 5> kNames = {"default", "exact", "barycentric",
                                                             "dot-product", "parametric"};
  const auto index = static_cast<size_t>(algorithm);
  return index < kNames.size() ? kNames[index] : "unknown";
}

std::vector<std::string_view> KindNames() {
  std::vector<std::string_view> names(kAllKinds.size());
  std::ranges::transform(kAllKinds, names.begin(), KindName);
  return names;
}

std::optional<Kind> ParseKind(std::string_view name) {
  for (const Kind kind : kAllKinds) {
    if (KindName(kind) == name) return kind;
  }
  return std::nullopt;
}

std::optional<Algorithm> ParseAlgorithm(std::string_view name) {
  for (const Algorithm algorithm : kAllAlgorithms) {
    if (AlgorithmName(algorithm) == name) return algorithm;
  }
  return std::nullopt;
}

std::span<const float> Coordinates(const Query& query) {
  return std::visit(
      [](const auto& kind) {
        const auto items = ItemsOf(kind);
        return std::span(reinterpret_cast<const float*>(items.data()),
                         items.size_bytes() / sizeof(float));
      },
      query.kind);
}

void SetCoordinates(Query& query, std::span<const float> coordinates) {
  std::visit([&]<typename K>(K& kind) { View(coordinates, kind.*KindTraits<K>::kItems); },
             query.kind);
}

Query SliceItems(Query query, size_t first, size_t count) {
  const size_t floats = FloatsPerItem(KindOf(query));
  SetCoordinates(query, Coordinates(query).subspan(first * floats, count * floats));
  return query;
}

bool SameExceptItems(const Query& a, const Query& b) {
  const auto same_parameters = [&]<typename K>(const K& kind) {
    return ParameterValues(kind) == ParameterValues(std::get<K>(b.kind));
  };
  return SharedMembers(a) == SharedMembers(b) && std::visit(same_parameters, a.kind);
}

}  // namespace trihit
