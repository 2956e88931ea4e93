#pragma once

#include <gtest/gtest.h>

#include <cstdlib>
#include <string>
#include <vector>

#include "tests/support/processes/server_process.h"

namespace trihit::testing {

inline ::testing::AssertionResult Has(const std::string& text, std::string_view part) {
  if (text.find(part) != std::string::npos) return ::testing::AssertionSuccess();
  return ::testing::AssertionFailure() << "no \"" << part << "\" in:\n" << text;
}

// A shell in an empty folder, where `trihit` reaches a server of the test's own.
class CliTest : public ::testing::Test {
 protected:
  // A unit square of floor at y = 1, in two groups, under nothing.
  CliTest() {
    folder.Write("square.obj",
                 "v 0 1 0\nv 1 1 0\nv 1 1 1\nv 0 1 1\no near\nf 1 3 2\no far\nf 1 4 3\n");
  }

  Process Start(const std::string& script, const std::string& input = "") const {
    return Process(
        {"bash", "-o", "pipefail", "-c", script},
        {.input = input,
         .environment = {"PATH=" + ProgramPath("") + ":" + std::getenv("PATH"),
                         "TRIHIT_SERVER=" + server.address(), "TRIHIT_CONNECT_TIMEOUT=30s",
                         "TERM=xterm", std::string("SOURCE=") + TRIHIT_SOURCE_DIR},
         .directory = folder.path()});
  }

  ProcessResult Shell(const std::string& script, const std::string& input = "") const {
    Process shell = Start(script, input);
    const int status = shell.Wait();
    return {status, shell.out(), shell.err()};
  }

  // Standard output of a script that has to succeed.
  std::string Out(const std::string& script, const std::string& input = "") const {
    const ProcessResult result = Shell(script, input);
    EXPECT_EQ(result.status, 0) << script << "\n" << result.err;
    return result.out;
  }

  // Standard error of a script that has to end with `status`.
  std::string Err(int status, const std::string& script, const std::string& input = "") const {
    const ProcessResult result = Shell(script, input);
    EXPECT_EQ(result.status, status) << script << "\n" << result.err;
    return result.err;
  }

  TempDir folder;
  ServerProcess server;
};

}  // namespace trihit::testing
