#include "server/queries/queries.h"

namespace trihit {

// TEMPORARY, until Move's kernel lands.
void Run(Search& search, const Move& /*move*/, std::span<const Segment> segments) {
  for (size_t i = 0; i < segments.size(); ++i) WriteNoHit(search.out, i, Outcome::Invalid());
}

}  // namespace trihit
