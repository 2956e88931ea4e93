#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

#include "client/load/report/report.h"
#include "client/load/run/capacity_search.h"
#include "client/load/run/recorder.h"
#include "client/load/run/schedule.h"

namespace trihit::load {
namespace {

using namespace std::chrono_literals;
using ::testing::HasSubstr;
using ::testing::Not;

TEST(Histogram, AgreesWithSortedSamplesFromNanosecondsToHours) {
  Random random(1);
  Histogram histogram;
  std::vector<Duration> samples(20'000);
  for (Duration& sample : samples) {
    sample = Duration(std::llround(std::pow(10, 13 * random.Fraction())));
    histogram.Add(sample);
  }
  std::sort(samples.begin(), samples.end());
  for (size_t rank = 1; rank <= samples.size(); rank += 37) {
    const double expected = Seconds(samples[rank - 1]);
    ASSERT_NEAR(Seconds(histogram.AtRank(rank)), expected, 0.004 * expected) << rank;
  }
  EXPECT_EQ(histogram.At(1), samples.back());
}

TEST(Histogram, SupportsAPercentileOnceTenSamplesLieBeyondIt) {
  Histogram histogram;
  for (int i = 0; i < 9'999; ++i) histogram.Add(1ms);
  EXPECT_FALSE(histogram.Supports(0.999));
  histogram.Add(1ms);
  EXPECT_TRUE(histogram.Supports(0.999));
  EXPECT_FALSE(histogram.Supports(0.9999));
}

TEST(Schedule, SpreadsOrAlignsClientsAndNeverDrifts) {
  Load load = {.clients = 4, .rate = 60, .duration = 24h};
  EXPECT_EQ(Schedule(load).TimeOf(0, 3), 12'500us);
  EXPECT_EQ(Schedule(load).start(), -1s);
  EXPECT_EQ(Schedule(load).end(), 24h);
  load.aligned = true;
  EXPECT_EQ(Schedule(load).TimeOf(60, 3), 1s);
}

// Two clients at 100 Hz for 5 s, whose ticks take 1 ms unless `change` says otherwise.
const Load kLoad = {.clients = 2, .rate = 100, .points = 10, .duration = 5s, .budget = 10ms};

Measurement Measure(const std::function<void(EndedTick&)>& change) {
  std::vector<EndedTick> ticks;
  for (uint32_t i = 0; i < 1000; ++i) {
    const Duration planned = Schedule(kLoad).TimeOf(i / 2, i % 2);
    ticks.push_back({i % 2, i / 2, planned, planned, planned + 1ms});
    change(ticks.back());
  }
  std::stable_sort(ticks.begin(), ticks.end(), [](auto& a, auto& b) { return a.ended < b.ended; });
  Recorder recorder(kLoad, kLoad.duration);
  for (const EndedTick& tick : ticks) recorder.Add(tick);
  return std::move(recorder).Finish(kLoad.duration);
}

Report ReportOn(const Measurement& measurement, const Thresholds& thresholds = {}) {
  Report report;
  report.runs.push_back({kLoad, {}, measurement, Judge(kLoad, thresholds, measurement)});
  return report;
}

TEST(Verdict, ARunIsInvalidIfTheTestersThreadsShareAFullCore) {
  EXPECT_FALSE(Judge(kLoad, {}, {.receiver_busy = 0.5, .cores_busy = 0.5}).invalid_because);
  EXPECT_TRUE(Judge(kLoad, {}, {.receiver_busy = 0.5, .cores_busy = 0.99}).invalid_because);
}

Thresholds MaxP99(Duration limit) { return {.max_latency = {std::nullopt, std::nullopt, limit}}; }

void TimeOutTwoInAHundred(EndedTick& tick) {
  if (tick.number % 50 != 0) return;
  tick.ended += 5s;
  tick.status = {StatusCode::kDeadlineExceeded, "too slow"};
}

TEST(Recorder, CountsARunOfMissesInPlannedOrderAndForEachClient) {
  const Measurement measured = Measure([](EndedTick& tick) {
    // The later ones overtake the earlier, as they do through several replicas.
    if (tick.number >= 100 && tick.number < 107) tick.ended += (107 - tick.number) * 100ms;
    if (tick.number == 107 && tick.client == 1) tick.status = {StatusCode::kResourceExhausted, ""};
    if (tick.number == 109) tick.ended += 20ms;
  });
  EXPECT_EQ(measured.longest_missed_run, 8);
  EXPECT_EQ(measured.ticks.missed(), 17);
  EXPECT_EQ(measured.ticks.failed(), 1);
}

TEST(Recorder, ShowsAStallAsAGapAndThenABurst) {
  const Measurement measured = Measure([](EndedTick& tick) {
    if (tick.planned >= 2s && tick.planned < 3s) tick.ended = 3s;
  });
  ASSERT_EQ(measured.timeline.size(), 50);
  EXPECT_EQ(measured.timeline[10].points_per_second(), 2000);
  EXPECT_EQ(measured.timeline[25].points_per_second(), 0);
  EXPECT_EQ(measured.timeline[30].points_per_second(), 22'000);
  EXPECT_EQ(measured.timeline[25].max, 500ms);
  EXPECT_NEAR(Seconds(measured.from_planned_send.At(0.9)), 0.5, 0.005);
}

TEST(Recorder, KeepsTimeoutsInThePercentilesAndRefusalsOut) {
  EXPECT_GE(Measure(TimeOutTwoInAHundred).from_planned_send.At(0.99), 4980ms);
  const Measurement refused = Measure([](EndedTick& tick) {
    if (tick.number == 0) return;
    tick.ended = tick.planned;
    tick.status = {StatusCode::kResourceExhausted, "full"};
  });
  EXPECT_EQ(refused.from_planned_send.At(0.5), 1ms);
  EXPECT_EQ(refused.failures.at("RESOURCE_EXHAUSTED").count, 998);
  EXPECT_EQ(ExitStatusOf(ReportOn(refused, MaxP99(1h))), kExitThresholdFailed);
}

TEST(Thresholds, PassAtTheirValueAndFailPastIt) {
  const Measurement clean = Measure([](EndedTick&) {});
  EXPECT_EQ(ExitStatusOf(ReportOn(clean, MaxP99(1ms))), 0);
  EXPECT_EQ(ExitStatusOf(ReportOn(clean, MaxP99(999us))), kExitThresholdFailed);
  const Measurement lossy = Measure(TimeOutTwoInAHundred);
  const Thresholds met = {.min_on_time_percent = 98, .max_missed_run = 1, .max_failed = 20};
  EXPECT_EQ(ExitStatusOf(ReportOn(lossy, met)), 0);
  for (const Thresholds& missed : {Thresholds{.min_on_time_percent = 98.01},
                                   Thresholds{.max_missed_run = 0}, Thresholds{.max_failed = 19}}) {
    EXPECT_EQ(ExitStatusOf(ReportOn(lossy, missed)), kExitThresholdFailed);
  }
}

TEST(Verdict, BlamesTheTesterForItsOwnLateSends) {
  const Measurement late = Measure([](EndedTick& tick) {
    if (tick.number >= 10) return;
    *tick.sent += 50ms;
    tick.ended += 50ms;
  });
  EXPECT_EQ(late.missed_by_tester, 20);
  EXPECT_EQ(late.from_real_send.max(), 1ms);
  const Report report = ReportOn(late, MaxP99(2ms));
  EXPECT_THAT(RenderText(report), HasSubstr("INVALID RUN"));
  EXPECT_EQ(ExitStatusOf(report), kExitInvalidRun);
  EXPECT_FALSE(ReportOn(Measure(TimeOutTwoInAHundred)).runs[0].verdict.invalid_because);
}

TEST(Reports, NeverRoundAMissAway) {
  EXPECT_EQ(FormatPercent(1), "100%");
  EXPECT_EQ(FormatPercent(0.9999999), "99.999%");
  EXPECT_EQ(FormatPercent(0.6), "60%");
  EXPECT_EQ(FormatPercent(1e-7), "<0.001%");
}

TEST(Reports, MarkThePercentilesThatLackSamples) {
  EXPECT_THAT(RenderText(ReportOn(Measure([](EndedTick&) {}))),
              ::testing::ContainsRegex(R"(planned send +1 ms +1 ms +1 ms +\*1 ms +\*1 ms +1 ms)"));
}

TEST(Reports, KeepUsersAndServersTextAsText) {
  const std::string markup = "<script>\x1b[2J\xff";
  Report report = ReportOn(Measure([&](EndedTick& tick) {
    tick.status = {StatusCode::kNotFound, markup};
  }));
  report.settings.replay_file = report.settings.mesh = report.server.release = markup;
  report.settings.query.filter.skip_groups = {markup};
  EXPECT_THAT(RenderHtml(report), Not(HasSubstr("<script")));
  for (const std::string& text : {RenderText(report), RenderHtml(report), RenderJson(report)}) {
    EXPECT_EQ(text.find_first_of("\x1b\xff"), std::string::npos);
    EXPECT_THAT(text, Not(HasSubstr("nan")));
  }
  EXPECT_EQ(ExitStatusOf(report), 1);
}

// The highest load that passed, when loads up to `capacity` do, but for a hiccup on the second try.
uint32_t Search(uint32_t first, uint32_t capacity) {
  CapacitySearch search(first, 100'000);
  uint32_t highest = 0;
  for (int tries = 1; search.Next(); ++tries) {
    const bool passed = *search.Next() <= capacity && tries != 2;
    if (passed) highest = std::max(highest, *search.Next());
    search.Record(passed);
    if (tries > 40) return UINT32_MAX;
  }
  return highest;
}

TEST(CapacitySearch, EndsWithinFivePercentFromAnyStart) {
  for (const uint32_t first : {1, 256, 100'000}) {
    for (const uint32_t capacity : {0, 1, 7, 255, 257, 12'345, 100'000}) {
      const uint32_t found = Search(first, capacity);
      EXPECT_LE(found, capacity) << first;
      EXPECT_GE(found * 1.05, capacity) << first;
    }
  }
}

}  // namespace
}  // namespace trihit::load
