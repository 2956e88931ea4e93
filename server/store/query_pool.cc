#include "server/store/query_pool.h"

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
  members_.push_back({out, count});
  item_count_ += count;
  return true;
}

const ResultView& QueryPool::Seal() {
  query_->ReplaceItems(coordinates_);
  return answers_ = ShapeResult(query_->unfiltered(), result_);
}

void QueryPool::Deliver() const {
  size_t first = 0;
  for (const Member& member : members_) {
    const auto copy = [&](auto ResultView::*column) {
      if (answers_.*column != nullptr)
        std::copy_n(answers_.*column + first, member.item_count, member.out.*column);
    };
    copy(&ResultView::outcomes);
    copy(&ResultView::distances);
    copy(&ResultView::heights);
    copy(&ResultView::positions);
    copy(&ResultView::normals);
    copy(&ResultView::weights);
    copy(&ResultView::groups);
    first += member.item_count;
  }
}

void QueryPool::Clear() {
  query_.reset();
  members_.clear();
  coordinates_.clear();
  item_count_ = 0;
}

}  // namespace trihit
