#pragma once

#include <algorithm>
#include <chrono>
#include <functional>
#include <span>
#include <vector>

namespace trihit::bench {

// Hands out the next few of its items each time, so that no call finds the last one's in a cache.
template <typename Item>
class Cycle {
 public:
  explicit Cycle(const std::vector<Item>& items) : items_(items) {}

  std::span<const Item> Next(size_t count) {
    if (next_ + count > items_.size()) next_ = 0;
    next_ += count;
    return items_.subspan(next_ - count, count);
  }

 private:
  std::span<const Item> items_;
  size_t next_ = 0;
};

// The times of single calls, in microseconds.
class Times {
 public:
  void Measure(const auto& call) {
    const auto start = std::chrono::steady_clock::now();
    call();
    const std::chrono::duration<double, std::micro> time = std::chrono::steady_clock::now() - start;
    micros_.push_back(time.count());
  }

  double Median() { return Percentile(50); }
  double Percentile(size_t percent) {
    std::ranges::sort(micros_);
    return micros_[micros_.size() * percent / 100];
  }

 private:
  std::vector<double> micros_;
};

// Times each call of each rival. They take turns, so that noise affects all alike, and
// each turn starts with calls that are not counted.
inline std::vector<Times> Race(const std::vector<std::function<void()>>& rivals, int turns,
                               int calls_a_turn) {
  std::vector<Times> times(rivals.size());
  for (int turn = 0; turn < turns; ++turn) {
    for (size_t i = 0; i < rivals.size(); ++i) {
      for (int call = 0; call <= calls_a_turn / 20; ++call) rivals[i]();
      for (int call = 0; call < calls_a_turn; ++call) times[i].Measure(rivals[i]);
    }
  }
  return times;
}

}  // namespace trihit::bench
