#include "server/scheduling/query_pool.h"

#include <algorithm>

#include "proto/model/query_kind.h"

namespace trihit {
namespace {

void ForEachColumn(const auto& visit) {
  visit(&ResultView::outcomes);
  visit(&ResultView::distances);
  visit(&ResultView::heights);
  visit(&ResultView::positions);
  visit(&ResultView::normals);
  visit(&ResultView::weights);
  visit(&ResultView::groups);
}

}  // namespace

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
  members_.push_back({out, count});
  item_count_ += count;
  return true;
}

const ResultView& QueryPool::Seal() {
  query_->ReplaceItems(coordinates_);
  return answers_ = ShapeResult(query_->unfiltered(), result_);
}

size_t QueryPool::bytes() const {
  size_t bytes = coordinates_.size() * sizeof(float);
  ForEachColumn([&](auto column) {
    if (answers_.*column != nullptr) bytes += item_count_ * sizeof(*(answers_.*column));
  });
  return bytes;
}

void QueryPool::Deliver() const {
  ForEachColumn([&](auto column) {
    const auto* next = answers_.*column;
    if (next == nullptr) return;
    for (const Member& member : members_) {
      std::copy_n(next, member.item_count, member.out.*column);
      next += member.item_count;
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
