// The three classic 2D tests in scalar float, as docs/queries.md gives them.

#pragma once

#include "trihit/query.h"

namespace trihit::testing {

inline bool PassesClassicTest(Algorithm algorithm, Vec2 a, Vec2 b, Vec2 c, Vec2 p) {
  const auto is_share = [](float value) { return value >= 0 && value <= 1; };
  if (algorithm == Algorithm::kBarycentric) {
    const float d = (b.y - c.y) * (a.x - c.x) + (c.x - b.x) * (a.y - c.y);
    const float u = ((b.y - c.y) * (p.x - c.x) + (c.x - b.x) * (p.y - c.y)) / d;
    const float v = ((c.y - a.y) * (p.x - c.x) + (a.x - c.x) * (p.y - c.y)) / d;
    return is_share(u) && is_share(v) && is_share(1 - u - v);
  }
  if (algorithm == Algorithm::kDotProduct) {
    const auto side = [&](Vec2 m, Vec2 n) {
      return (n.y - m.y) * (p.x - m.x) + (m.x - n.x) * (p.y - m.y) < 0;
    };
    return side(a, b) == side(b, c) && side(b, c) == side(c, a);
  }
  const float d = a.x * (b.y - c.y) + a.y * (c.x - b.x) + b.x * c.y - b.y * c.x;
  const float s = (p.x * (c.y - a.y) + p.y * (a.x - c.x) - a.x * c.y + a.y * c.x) / d;
  const float t = (p.x * (b.y - a.y) + p.y * (a.x - b.x) - a.x * b.y + a.y * b.x) / -d;
  return is_share(s) && is_share(t) && s + t <= 1;
}

}  // namespace trihit::testing
