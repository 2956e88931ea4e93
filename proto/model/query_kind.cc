#include "proto/model/query_kind.h"

namespace trihit {
namespace {

static_assert(sizeof(Vec2) == 2 * sizeof(float) && sizeof(Vec3) == 3 * sizeof(float) &&
              sizeof(Segment) == 6 * sizeof(float));
static_assert(kAllKinds.size() == std::variant_size_v<decltype(Query::kind)>);

auto& Items(auto& kind) {
  if constexpr (requires { kind.segments; }) {
    return kind.segments;
  } else {
    return kind.points;
  }
}

template <typename Item>
void View(std::span<const float> floats, std::span<const Item>& items) {
  items = {reinterpret_cast<const Item*>(floats.data()), floats.size_bytes() / sizeof(Item)};
}

}  // namespace

std::string_view KindName(Kind kind) {
  static constexpr std::array<std::string_view, kAllKinds.size()> kNames = {
      "locate", "thick", "nearest", "ground", "raycast", "inside"};
  return kNames[static_cast<size_t>(kind)];
}

std::string_view AlgorithmName(Algorithm algorithm) {
  static constexpr std::array<std::string_view, 5> kNames = {"default", "exact", "barycentric",
                                                             "dot-product", "parametric"};
  const auto index = static_cast<size_t>(algorithm);
  return index < kNames.size() ? kNames[index] : "unknown";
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
        const auto items = Items(kind);
        return std::span(reinterpret_cast<const float*>(items.data()),
                         items.size_bytes() / sizeof(float));
      },
      query.kind);
}

void SetCoordinates(Query& query, std::span<const float> coordinates) {
  std::visit([&](auto& kind) { View(coordinates, Items(kind)); }, query.kind);
}

}  // namespace trihit
