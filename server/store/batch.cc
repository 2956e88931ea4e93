#include "server/store/batch.h"

#include <algorithm>

namespace trihit {

void Batch::Add(PreparedQuery query, const ResultView& out) {
  const size_t begin = item_count();
  const size_t end = begin + query.item_count();
  if (end != begin) parts_.push_back({std::move(query), out, begin, end});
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

}  // namespace trihit
