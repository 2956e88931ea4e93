// Settles the keys of the shortlisted triangles in double, and keeps each item's best: the least
// key, and among equals the lowest index. A Kind has:
//   const Item* items
//   float first_bound(item)                           No greater key counts.
//   optional<Settled> Settle(Item, corners, crossing)
//   Settled QuickSettle(Item, corners)                The same for LineCrossing::kThrough, or a NaN
//   key.

#if defined(TRIHIT_SERVER_SEARCH_COLLECTOR_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef TRIHIT_SERVER_SEARCH_COLLECTOR_INL_H_
#undef TRIHIT_SERVER_SEARCH_COLLECTOR_INL_H_
#else
#define TRIHIT_SERVER_SEARCH_COLLECTOR_INL_H_
#endif

#include <algorithm>
#include <cmath>
#include <optional>

#include "server/search/lanes-inl.h"
#include "server/search/rows.h"
#include "server/search/search.h"

HWY_BEFORE_NAMESPACE();
namespace trihit::HWY_NAMESPACE {

struct Settled {
  double key;
  float value;
};

// What the float tests found in one leaf, for one item.
struct Entry {
  // No key is less.
  LaneFloats lower;
  Block block;
  uint32_t item;
  LaneSet possible, maybe_through, surely_through;
};

template <typename Kind>
class Finals {
 public:
  Finals(Search& search, const Kind& kind, size_t item_count) : search_(search), kind_(kind) {
    for (uint32_t item = 0; item < item_count; ++item) {
      bounds_[item] = kind.first_bound(item);
      best_keys_[item] = kInfinity;
      search.outcomes[item] = Outcome::Miss();
      search.values[item] = kNoValue;
    }
  }

  // No triangle with a greater key can be the item's best.
  float bound(uint32_t item) const { return bounds_[item]; }
  HWY_INLINE void Tighten(uint32_t item, float key) {
    bounds_[item] = std::min(bounds_[item], key);
  }

  // Writes the best so far.
  HWY_NOINLINE void Settle(std::span<const Entry> entries) {
    std::array<uint32_t, kRoom> finalists;
    for (uint32_t i = 0; i < entries.size();) {
      uint32_t* end = finalists.data();
      for (; i < entries.size() && end < finalists.data() + kAtOnce; ++i) {
        const Entry& entry = entries[i];
        end = AppendLanes(entry.possible & LanesAtMost(entry.lower, bounds_[entry.item]), i, end);
      }
      SettleEach(entries, {finalists.data(), end});
    }
  }

 private:
  static constexpr size_t kAtOnce = 64;
  static constexpr size_t kRoom = kAtOnce + kLanes;

  // A finalist is an entry's index and a lane.
  HWY_INLINE void SettleEach(std::span<const Entry> entries, std::span<const uint32_t> finalists) {
    const Kind kind = kind_;
    Rows<Corners, kRoom> corners;
    Rows<typename Kind::Item, kRoom> items;
    for (size_t i = 0; i < finalists.size(); ++i) {
      const Entry& entry = entries[finalists[i] / kLanes];
      corners.Set(i, entry.block.corners(finalists[i] % kLanes));
      items.Set(i, kind.items[entry.item]);
    }
    std::array<double, kRoom> keys;
    std::array<float, kRoom> values;
    for (size_t i = 0; i < finalists.size(); ++i) {
      const Settled quick = kind.QuickSettle(items[i], corners[i]);
      keys[i] = quick.key;
      values[i] = quick.value;
    }
    for (size_t i = 0; i < finalists.size(); ++i) {
      const Entry& entry = entries[finalists[i] / kLanes];
      const uint32_t lane = finalists[i] % kLanes;
      if ((entry.surely_through >> lane & 1) != 0 && !std::isnan(keys[i])) {
        Consider(entry.item, Outcome::Hit(entry.block.id(lane)), {keys[i], values[i]});
      } else {
        SettleWithCare(entry, lane);
      }
    }
    search_.work_left -= static_cast<int64_t>(2 * finalists.size());
  }

  HWY_NOINLINE void SettleWithCare(const Entry& entry, uint32_t lane) {
    const uint32_t item = entry.item;
    const Outcome hit = Outcome::Hit(entry.block.id(lane));
    // At a corner, many triangles tie at the least possible key.
    if (!Beats(item, hit, entry.lower[lane])) return;
    const LineCrossing crossing = (entry.surely_through >> lane & 1) != 0  ? LineCrossing::kThrough
                                  : (entry.maybe_through >> lane & 1) != 0 ? LineCrossing::kUnknown
                                                                           : LineCrossing::kBeside;
    if (const auto settled = kind_.Settle(kind_.items[item], entry.block.corners(lane), crossing))
      Consider(item, hit, *settled);
  }

  HWY_INLINE bool Beats(uint32_t item, Outcome hit, double key) const {
    return key < best_keys_[item] ||
           (key == best_keys_[item] && hit.triangle() < search_.outcomes[item].triangle());
  }

  HWY_INLINE void Consider(uint32_t item, Outcome hit, const Settled& settled) {
    if (!Beats(item, hit, settled.key)) return;
    best_keys_[item] = settled.key;
    Tighten(item, static_cast<float>(settled.key));
    search_.outcomes[item] = hit;
    search_.values[item] = settled.value;
  }

  Search& search_;
  const Kind kind_;
  std::array<float, kBatchItems> bounds_;
  std::array<double, kBatchItems> best_keys_;
};

}  // namespace trihit::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif  // TRIHIT_SERVER_SEARCH_COLLECTOR_INL_H_
