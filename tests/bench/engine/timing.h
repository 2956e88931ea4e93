#pragma once

#include <algorithm>
#include <chrono>
#include <cmath>
#include <functional>
#include <span>
#include <vector>

namespace trihit::bench {

inline double Seconds(const std::function<void()>& job) {
  const auto start = std::chrono::steady_clock::now();
  job();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

// Runs the jobs in alternating rounds, so that noise affects all alike. Returns each one's best
// time.
inline std::vector<double> BestSeconds(int rounds, const std::vector<std::function<void()>>& jobs) {
  std::vector<double> best(jobs.size(), INFINITY);
  for (int round = 0; round < rounds; ++round) {
    for (size_t i = 0; i < jobs.size(); ++i) best[i] = std::min(best[i], Seconds(jobs[i]));
  }
  return best;
}

inline double Median(std::vector<double> values) {
  std::ranges::sort(values);
  return values[values.size() / 2];
}

// Runs the jobs as BestSeconds() does, and returns each one's median time.
inline std::vector<double> MedianSeconds(int rounds,
                                         const std::vector<std::function<void()>>& jobs) {
  std::vector<std::vector<double>> times(jobs.size());
  for (int round = 0; round < rounds; ++round) {
    for (size_t i = 0; i < jobs.size(); ++i) times[i].push_back(Seconds(jobs[i]));
  }
  std::vector<double> medians(jobs.size());
  std::ranges::transform(times, medians.begin(), Median);
  return medians;
}

inline double GeometricMean(std::span<const double> values) {
  double sum = 0;
  for (const double value : values) sum += std::log(value);
  return std::exp(sum / static_cast<double>(values.size()));
}

}  // namespace trihit::bench
