#pragma once

#include <string>
#include <vector>

namespace trihit::testing {

// This program's getaddrinfo answers for this name itself.
inline constexpr const char* kFakeName = "trihit.test";

// Each is IPV4:PORT, whose port replaces the one asked for. With none, the name is not found.
void SetFakeRecords(std::vector<std::string> addresses);

// While set, lookups of the name do not return.
void SetFakeDnsHanging(bool hanging);

}  // namespace trihit::testing
