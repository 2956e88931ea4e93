#include "client/library/io/spin_budget.h"

#include <gtest/gtest.h>

namespace trihit::internal {
namespace {

int SpinsIn(int waits, bool answered, SpinBudget& budget) {
  int spins = 0;
  for (int i = 0; i < waits; ++i) {
    if (budget.Take() == Duration::zero()) continue;
    ++spins;
    budget.Report(answered);
  }
  return spins;
}

TEST(SpinBudget, AllButStopsForASlowServerAndComesBackForAQuickOne) {
  SpinBudget budget;
  EXPECT_EQ(SpinsIn(1000, true, budget), 1000);
  EXPECT_LE(SpinsIn(1000, false, budget), 100);
  EXPECT_GE(SpinsIn(1000, true, budget), 1000 - SpinBudget::kLongestPause);
}

TEST(SpinBudget, ForgivesAFewLateAnswers) {
  SpinBudget budget;
  EXPECT_EQ(SpinsIn(7, false, budget), 7);
  EXPECT_EQ(SpinsIn(10, true, budget), 10);
}

}  // namespace
}  // namespace trihit::internal
