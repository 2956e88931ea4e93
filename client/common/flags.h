// The flags that trihit and trihit-load share. Each Add function keeps a reference to its target,
// which parsing fills.

#pragma once

#include <chrono>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "client/common/query_flags.h"
#include "trihit/client.h"
#include "trihit/status.h"

namespace CLI {
class App;
class Option;
}  // namespace CLI

namespace trihit {

// Adds --version and parses the arguments. It returns an exit status if nothing is left to do,
// because it printed the help or the version, or reported wrong usage.
std::optional<int> ParseCommandLine(CLI::App& app, int argc, const char* const* argv);

// Adds a flag with one value, which the help shows as `value_name`. A failure of `take` is reported
// as wrong usage.
CLI::Option* AddParsedFlag(CLI::App& app, const std::string& name, const std::string& value_name,
                           const std::string& help, std::function<Status(std::string_view)> take);

// Makes a `take` for AddParsedFlag that stores in `target` the value of the StatusOr from `parse`.
template <typename Target, typename Parse>
std::function<Status(std::string_view)> ParseInto(Target& target, Parse parse) {
  return [&target, parse](std::string_view text) {
    auto value = parse(text);
    if (!value.ok()) return value.status();
    target = *std::move(value);
    return Status();
  };
}

// Makes a `parse` for ParseInto that accepts a whole number in this range.
std::function<StatusOr<uint64_t>(std::string_view)> WholeNumber(uint64_t least, uint64_t most);

// The help shows the target's present value as the default, unless that is 0.
CLI::Option* AddDurationFlag(CLI::App& app, const std::string& name, const std::string& help,
                             std::chrono::nanoseconds& target);

// Adds --columns, which picks the coordinates of a table.
void AddColumnsFlag(CLI::App& app, std::vector<std::string>& columns);

// Adds --server, --token-file and the TLS flags, each of which a TRIHIT_* variable can also set.
// Client::Create checks the addresses and the files.
void AddConnectionFlags(CLI::App& app, ClientOptions& options);

// Adds --only-group and --skip-group.
void AddGroupFlags(CLI::App& app, Filter& filter);

// Adds --scene, and the parameters, filters and details of all `kinds`. MakeQuery checks their
// values.
void AddQueryFlags(CLI::App& app, std::span<const Kind> kinds, QueryFlags& flags);

}  // namespace trihit
