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
  parts_.push_back({std::move(query), out});
}

void Batch::Seal() {
  for (QueryPool& pool : std::span(pools_).first(pools_in_use_)) {
    const ResultView& out = pool.Seal();
    parts_.push_back({pool.query(), out});
  }
  for (const Part& part : parts_) {
    const size_t count = part.query.item_count();
    for (size_t first = 0; first < count; first += kBatchItems)
      searches_.push_back({part, first, std::min(count, first + kBatchItems)});
  }
}

size_t Batch::entry_count() const {
  size_t entries = 0;
  for (const Part& part : parts_) entries += EntryCount(part.query.unfiltered());
  return entries;
}

size_t Batch::pooled_bytes() const {
  size_t bytes = 0;
  for (const QueryPool& pool : std::span(pools_).first(pools_in_use_)) bytes += pool.bytes();
  return bytes;
}

size_t Batch::Answer(size_t first, size_t last, Slice& slice) {
  for (; first < last && !slice.spent(); ++first) {
    Piece& piece = searches_[first];
    const auto answer = [&piece](const ReportWork& report) {
      return piece.part.query.Answer(piece.first, piece.last, piece.part.out, report);
    };
    if (!piece.task.Advance(slice, answer)) break;
  }
  return first;
}

void Batch::Deliver() const {
  for (const QueryPool& pool : std::span(pools_).first(pools_in_use_)) pool.Deliver();
}

void Batch::Clear() {
  searches_.clear();
  parts_.clear();
  for (; pools_in_use_ > 0; --pools_in_use_) pools_[pools_in_use_ - 1].Clear();
}

}  // namespace trihit
