#include "client/library/replicas/latency_forecast.h"

#include <gtest/gtest.h>

namespace trihit::testing {
namespace {

using std::chrono::microseconds;
using std::chrono::milliseconds;

class Forecast : public ::testing::Test {
 protected:
  static constexpr milliseconds kTick{16};

  void Answer(microseconds latency, microseconds in_server, size_t ahead = 0,
              bool refused = false) {
    forecast.Add({now, now + kTick, now + latency, in_server, ahead, refused});
    now += latency;
  }
  bool Fits(size_t ahead, internal::Duration timeout = kTick) const {
    return forecast.Fits(now, now + timeout, ahead);
  }

  internal::LatencyForecast forecast;
  internal::TimePoint now;
};

TEST_F(Forecast, BoundsTheLineByTheDeadlineAndByHalfOfItAfterAMiss) {
  for (int i = 0; i < 2; ++i) Answer(microseconds(1100), milliseconds(1));
  EXPECT_TRUE(Fits(14));
  EXPECT_FALSE(Fits(15));
  Answer(microseconds(17'100), milliseconds(1), 16);
  EXPECT_TRUE(Fits(6));
  EXPECT_FALSE(Fits(7));
  now += std::chrono::seconds(1);
  EXPECT_TRUE(Fits(14));
}

TEST_F(Forecast, DoesNotTakeADistantServerOrOneHiccupForALine) {
  for (int i = 0; i < 2; ++i) Answer(milliseconds(12), microseconds(50));
  EXPECT_TRUE(Fits(50));
  Answer(milliseconds(15), microseconds(50));
  EXPECT_TRUE(Fits(50));
}

TEST_F(Forecast, BacksOffOnlyAfterSeveralMissesAndNeverForAPatientRequest) {
  Answer(microseconds(200), microseconds(100));
  const auto refuse = [&] { Answer(microseconds(200), microseconds(10), 0, /*refused=*/true); };
  for (int i = 0; i < 3; ++i) refuse();
  EXPECT_TRUE(Fits(0));
  for (int i = 0; i < 20; ++i) refuse();
  EXPECT_FALSE(Fits(0));
  EXPECT_TRUE(Fits(0, 10 * kTick));
  EXPECT_TRUE(Fits(1'000'000, std::chrono::seconds(2)));
  now += std::chrono::seconds(1);
  EXPECT_TRUE(Fits(0));

  for (int i = 0; i < 30; ++i) Answer(microseconds(200), microseconds(100));
  refuse();
  EXPECT_TRUE(Fits(0));
}

}  // namespace
}  // namespace trihit::testing
