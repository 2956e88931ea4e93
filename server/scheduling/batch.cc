#include "server/scheduling/batch.h"

#include <algorithm>

namespace trihit {

void Batch::Add(PreparedQuery query, const ResultView& out) {
  if (query.item_count() == 0) return;
  for (size_t i = 0; i < std::min(pools_in_use_ + 1, pools_.size()); ++i) {
    if (pools_[i].Add(query, out)) {
      pools_in_use_ = std::max(pools_in_use_, i + 1);
      return;
    }
  }
  AddPart(std::move(query), out);
}

void Batch::Seal() {
  for (QueryPool& pool : std::span(pools_).first(pools_in_use_)) {
    const ResultView& out = pool.Seal();
    AddPart(pool.query(), out);
  }
}

void Batch::AddPart(PreparedQuery query, const ResultView& out) {
  const size_t begin = item_count();
  const size_t end = begin + query.item_count();
  parts_.push_back({std::move(query), out, begin, end});
}

size_t Batch::pooled_bytes() const {
  size_t bytes = 0;
  for (const QueryPool& pool : std::span(pools_).first(pools_in_use_)) bytes += pool.bytes();
  return bytes;
}

size_t Batch::Answer(size_t first, size_t last, int64_t& work) const {
  auto part = std::partition_point(parts_.begin(), parts_.end(),
                                   [&](const Part& earlier) { return earlier.end <= first; });
  for (; first < last; ++part) {
    const size_t stop = std::min(last, part->end);
    first =
        part->begin + part->query.Answer(first - part->begin, stop - part->begin, part->out, work);
    if (first < stop || work <= 0) break;
  }
  return first;
}

void Batch::Deliver() const {
  for (const QueryPool& pool : std::span(pools_).first(pools_in_use_)) pool.Deliver();
}

void Batch::Clear() {
  parts_.clear();
  for (; pools_in_use_ > 0; --pools_in_use_) pools_[pools_in_use_ - 1].Clear();
}

}  // namespace trihit
