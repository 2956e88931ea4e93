#include "server/scheduling/query_pool.h"

#include <algorithm>

#include "proto/model/query_kind.h"

namespace trihit {

bool QueryPool::Add(const PreparedQuery& query, const ResultView& out) {
  const size_t count = query.item_count();
  if (count > kMaxItemsOfMember || item_count_ + count > kMaxItems) return false;
  if (!query_) {
    query_ = query;
  } else if (!query_->DiffersOnlyInItems(query)) {
    return false;
  }
  const std::span<const float> coordinates = Coordinates(query.unfiltered());
  coordinates_.insert(coordinates_.end(), coordinates.begin(), coordinates.end());
  members_.push_back({out, EntryCount(query.unfiltered())});
  item_count_ += count;
  return true;
}

const ResultView& QueryPool::Seal() {
  query_->ReplaceItems(coordinates_);
  return answers_ = ShapeResult(query_->unfiltered(), result_);
}

size_t QueryPool::bytes() const {
  size_t bytes = coordinates_.size() * sizeof(float);
  const Query& query = query_->unfiltered();
  ForEachColumn(ColumnsOf(query),
                [&](const auto& column) { bytes += EntryCount(query) * sizeof(column.no_hit); });
  return bytes;
}

void QueryPool::Deliver() const {
  ForEachColumn(kAllColumns, [&](const auto& column) {
    const auto* next = answers_.*column.view;
    if (next == nullptr) return;
    for (const Member& member : members_) {
      std::copy_n(next, member.entry_count, member.out.*column.view);
      next += member.entry_count;
    }
  });
}

void QueryPool::Clear() {
  query_.reset();
  members_.clear();
  coordinates_.clear();
  item_count_ = 0;
}

}  // namespace trihit
