#include "server/scheduling/query_pool.h"

#include <algorithm>

#include "proto/model/query_kind.h"

namespace trihit {

size_t QueryPool::BytesPerItem(const Query& query, bool asks_scene) {
  size_t entry_bytes = 0;
  ForEachColumn(ColumnsOf(query, asks_scene),
                [&](const auto& column) { entry_bytes += sizeof(column.no_hit); });
  return FloatsPerItem(KindOf(query)) * sizeof(float) +
         EntriesPerItem(query.max_hits) * entry_bytes;
}

bool QueryPool::Add(const PreparedQuery& query, const ResultView& out) {
  const size_t count = EntryCount(query.unfiltered());
  if (count > kMaxEntriesOfMember || entry_count_ + count > kMaxEntries) return false;
  if (!query_) {
    query_ = query;
  } else if (!query_->DiffersOnlyInItems(query)) {
    return false;
  }
  const std::span<const float> coordinates = Coordinates(query.unfiltered());
  coordinates_.insert(coordinates_.end(), coordinates.begin(), coordinates.end());
  members_.push_back({out, count});
  entry_count_ += count;
  return true;
}

const ResultView& QueryPool::Seal() {
  query_->ReplaceItems(coordinates_);
  return answers_ = ShapeResult(query_->unfiltered(), result_, query_->asks_scene());
}

size_t QueryPool::bytes() const {
  const Query& query = query_->unfiltered();
  return entry_count_ / query.max_hits * BytesPerItem(query, query_->asks_scene());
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
  entry_count_ = 0;
}

}  // namespace trihit
