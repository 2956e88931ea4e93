#include "client/library/requests/message_size.h"

#include <algorithm>

#include "proto/codec/wire_guard.h"
#include "proto/model/contract_limits.h"
#include "proto/model/query_kind.h"

namespace trihit::internal {
namespace {

static_assert(kMaxScenesPerRequest >= kMaxQueriesPerRequest);

// These bound the tags, lengths and numbers around a message's names and arrays.
constexpr size_t kRequestOverhead = 32;
constexpr size_t kQueryOverhead = 128;
constexpr size_t kSceneOverhead = 8;
constexpr size_t kPlacementOverhead = 24;
constexpr size_t kNameOverhead = 3;
constexpr size_t kMaxVarint32Bytes = 5;

constexpr size_t kMaxContentBytes = kMaxMessageBytes - kRequestOverhead;

}  // namespace

MessageSize MessageSize::Of(const Query& query) {
  const Filter& filter = query.filter;
  MessageSize size = {
      .queries = 1,
      .filter_names = filter.skip_instances.size(),
      .bytes = kQueryOverhead + kMaxNameBytes + filter.skip_instances.size() * kMaxVarint32Bytes};
  for (const auto* names : {&filter.only_groups, &filter.skip_groups}) {
    size.filter_names += names->size();
    for (const std::string& name : *names) size.bytes += kNameOverhead + name.size();
  }
  return size;
}

MessageSize MessageSize::Of(const Scene& scene) {
  MessageSize size = {.placements = scene.placements.size(), .bytes = kSceneOverhead};
  for (const Placement& placement : scene.placements) {
    size.instances += placement.transforms.size();
    size.bytes += kPlacementOverhead + placement.mesh.size();
  }
  size.bytes += size.instances * sizeof(Transform);
  return size;
}

MessageSize MessageSize::OfItems(const Query& query, size_t count) {
  const KindInfo& kind = InfoOf(KindOf(query));
  return {.weighted_items = count * kind.weight * EntriesPerItem(query.max_hits),
          .bytes = count * kind.floats_per_item * sizeof(float)};
}

MessageSize MessageSize::operator+(const MessageSize& other) const {
  return {queries + other.queries,           weighted_items + other.weighted_items,
          filter_names + other.filter_names, placements + other.placements,
          instances + other.instances,       bytes + other.bytes};
}

bool MessageSize::Fits() const {
  return queries <= kMaxQueriesPerRequest && weighted_items <= kMaxItemsPerRequest &&
         filter_names <= kMaxFilterNamesPerRequest && placements <= kMaxPlacements &&
         instances <= kMaxInstances && bytes <= kMaxContentBytes;
}

size_t MessageSize::RoomForItems(const Query& query) const {
  const MessageSize item = OfItems(query, 1);
  return std::min((kMaxItemsPerRequest - weighted_items) / item.weighted_items,
                  (kMaxContentBytes - bytes) / item.bytes);
}

}  // namespace trihit::internal
