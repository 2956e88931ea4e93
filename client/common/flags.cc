#include "client/common/flags.h"

#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <charconv>
#include <cstdlib>
#include <utility>

#include "client/common/exit_status.h"
#include "client/common/quantities.h"
#include "proto/base/ascii.h"
#include "proto/base/duration.h"
#include "proto/base/errors.h"
#include "proto/base/release.h"
#include "proto/base/text.h"
#include "proto/model/contract_limits.h"

namespace trihit {
namespace {

// CLI11 puts the flag's name before what a validator throws.
void ThrowIfFailed(const Status& status) {
  if (!status.ok()) throw CLI::ValidationError(status.message());
}

// Returns the innermost command that was named, such as "trihit thick".
std::string NamedCommand(const CLI::App& app) {
  const auto named = app.get_subcommands();
  return named.empty() ? app.get_name() : app.get_name() + " " + NamedCommand(*named.front());
}

StatusOr<float> ParseAmount(std::string_view text) {
  StatusOr<float> amount = ParseNumber<float>(text);
  if (amount.ok() && *amount < 0) return InvalidArgument("{} is negative; give 0 or more", *amount);
  return amount;
}

StatusOr<Vec3> ParseVector(std::string_view text) {
  const std::vector<std::string_view> parts = SplitList(text);
  if (parts.size() != 3) return InvalidArgument("{} is not a vector; write X,Y,Z", Quoted(text));
  std::array<float, 3> numbers = {};
  for (size_t i = 0; i < parts.size(); ++i) {
    TRIHIT_RETURN_IF_ERROR(ParseInto(numbers[i], ParseNumber<float>)(parts[i]));
  }
  return Vec3{numbers[0], numbers[1], numbers[2]};
}

// Kinds share some flags, such as --step-up. The first to add one declares it. Each later one gets
// the value too, and a line in the help under the name `user` if it means something else by it.
void AddSharedFlag(CLI::App& app, std::string_view user, const std::string& name,
                   const std::string& value_name, std::string_view help,
                   const std::function<Status(std::string_view)>& take) {
  CLI::Option* const option = app.get_option_no_throw(name);
  if (option == nullptr) {
    AddParsedFlag(app, name, value_name, std::string(help), take)->group("Query");
    return;
  }
  option->each([take](const std::string& text) { ThrowIfFailed(take(text)); });
  if (option->get_description() != help) {
    option->description(fmt::format("{}\nFor {}: {}", option->get_description(), user, help));
  }
}

// There is one AddParameterFlag for each type of parameter.

// This one is for a float and for an optional one.
template <typename Number>
  requires std::is_same_v<Number, float> || std::is_same_v<Number, std::optional<float>>
void AddParameterFlag(CLI::App& app, Kind kind, const ParameterInfo& parameter, Number& target,
                      QueryFlags&) {
  AddSharedFlag(app, KindName(kind), FlagOf(parameter),
                parameter.range == ParameterRange::kSlope ? "DEGREES" : "LENGTH", parameter.help,
                ParseInto(target, ParseAmount));
}

void AddParameterFlag(CLI::App& app, Kind kind, const ParameterInfo& parameter, Vec3& target,
                      QueryFlags&) {
  AddSharedFlag(app, KindName(kind), FlagOf(parameter), "X,Y,Z", parameter.help,
                ParseInto(target, ParseVector));
}

void AddParameterFlag(CLI::App& app, Kind, const ParameterInfo& parameter, bool& target,
                      QueryFlags&) {
  app.add_flag(FlagOf(parameter), target, std::string(parameter.help))->group("Query");
}

void AddParameterFlag(CLI::App& app, Kind, const ParameterInfo& parameter, Algorithm& target,
                      QueryFlags& flags) {
  const auto take = [&](std::string_view name) {
    flags.all_algorithms = name == "all";
    const std::optional<Algorithm> algorithm = ParseAlgorithm(name);
    target = algorithm.value_or(Algorithm::kDefault);
    if (algorithm || flags.all_algorithms) return Status();
    return InvalidArgument("{} is none of exact, barycentric, dot-product, parametric and all",
                           Quoted(name));
  };
  AddParsedFlag(app, FlagOf(parameter), "NAME", std::string(parameter.help), take)->group("Query");
}

void AddDetailsFlag(CLI::App& app, ColumnSet offered, Details& details) {
  const auto take = [&details, offered](const std::string& text) {
    // CLI11 gives a bare flag the value "true".
    const StatusOr<Details> parsed =
        ParseDetails(text == "true" ? "all" : text, offered | kSurfaceDetails);
    ThrowIfFailed(parsed.status());
    details = *parsed;
  };
  const std::string help =
      offered == ColumnOf(&ResultView::groups)
          ? "Also ask for each hit's group"
          : fmt::format("Also ask for {}, or for some: --details=normals,groups",
                        JoinWords(DetailNames(offered), "and"));
  app.add_flag("--details")->description(help)->each(take)->group("Query");
}

void AddSceneFlags(CLI::App& app, QueryFlags& flags) {
  const auto take_file = [&flags](std::string_view path) {
    flags.scene_file = path;
    return path.empty() ? InvalidArgument("the name is empty") : Status();
  };
  CLI::Option* scene =
      AddParsedFlag(app, "--scene", "FILE", "Ask the placed meshes of this JSON file, not one mesh",
                    take_file)
          ->group("Query");
  const auto take_instance = [&flags](std::string_view text) {
    return ParseInto(flags.filter.skip_instances.emplace_back(),
                     WholeNumber(0, kMaxInstances - 1))(text);
  };
  AddParsedFlag(app, "--skip-instance", "N",
                "Do not see this instance of the scene, counted from 0; repeat for more",
                take_instance)
      ->take_all()
      ->needs(scene)
      ->group("Query");
}

}  // namespace

std::optional<int> ParseCommandLine(CLI::App& app, int argc, const char* const* argv) {
  // The programs put gRPC's failures in their own words.
  setenv("GRPC_VERBOSITY", "NONE", /*overwrite=*/0);
  app.set_version_flag("--version", fmt::format("{} {}", app.get_name(), Release()),
                       "Print the release and exit");
  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& request) {
    return app.exit(request);
  } catch (const CLI::ParseError& error) {
    return ReportUsageError(
        fmt::format("{}\nSee '{} --help'.", Printable(error.what()), NamedCommand(app)));
  }
  return std::nullopt;
}

CLI::Option* AddParsedFlag(CLI::App& app, const std::string& name, const std::string& value_name,
                           const std::string& help, std::function<Status(std::string_view)> take) {
  auto on_values = [name, take = std::move(take)](const CLI::results_t& values) {
    for (const std::string& value : values) {
      if (const Status taken = take(value); !taken.ok())
        throw CLI::ValidationError(name, taken.message());
    }
    return true;
  };
  return app.add_option(name, std::move(on_values), help)->type_name(value_name);
}

std::function<StatusOr<uint64_t>(std::string_view)> WholeNumber(uint64_t least, uint64_t most) {
  return [=](std::string_view text) -> StatusOr<uint64_t> {
    uint64_t number = 0;
    const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
    if (error == std::errc() && end == text.end() && number >= least && number <= most) {
      return number;
    }
    return InvalidArgument("{} is not a whole number from {} to {}", Quoted(text), least, most);
  };
}

CLI::Option* AddDurationFlag(CLI::App& app, const std::string& name, const std::string& help,
                             std::chrono::nanoseconds& target) {
  const std::string note =
      target.count() == 0 ? "" : fmt::format(" (default: {})", FormatDuration(target));
  return AddParsedFlag(app, name, "TIME", help + note, ParseInto(target, ParseDuration));
}

void AddColumnsFlag(CLI::App& app, std::vector<std::string>& columns) {
  AddParsedFlag(app, "--columns", "A,B,...",
                "A table's coordinates in order, by name or by number from 1",
                [&columns](std::string_view list) {
                  const std::vector<std::string_view> items = SplitList(list);
                  columns.assign(items.begin(), items.end());
                  return columns.empty() ? InvalidArgument("the list is empty") : Status();
                });
}

void AddConnectionFlags(CLI::App& app, ClientOptions& options) {
  const auto add = [&](const std::string& name, const std::string& value_name,
                       const std::string& variable, const std::string& help, auto target) {
    const auto take = [target](std::string_view text) {
      if (text.empty()) return InvalidArgument("the value is empty");
      target() = text;
      return Status();
    };
    return AddParsedFlag(app, name, value_name, help, take)->envname(variable)->group("Connection");
  };
  const auto tls = [&options]() -> TlsOptions& {
    return options.tls ? *options.tls : options.tls.emplace();
  };
  const auto tls_field = [&](std::string TlsOptions::*field) {
    return [tls, field]() -> std::string& { return tls().*field; };
  };

  add("--server", "ADDRESS[,...]", "TRIHIT_SERVER",
      fmt::format("HOST:PORT or unix:PATH of each replica (default: {})", options.servers),
      [&]() -> std::string& { return options.servers; });
  AddDurationFlag(app, "--connect-timeout", "How long to wait for a server that is silent",
                  options.connect_timeout)
      ->envname("TRIHIT_CONNECT_TIMEOUT")
      ->group("Connection");
  add("--token-file", "FILE", "TRIHIT_TOKEN_FILE", "Send the token that this file holds",
      [&]() -> std::string& { return options.token_file; });
  app.add_flag_callback("--tls", tls, "Use TLS, trusting the system's authorities")
      ->envname("TRIHIT_TLS")
      ->group("Connection");
  add("--tls-ca", "FILE", "TRIHIT_TLS_CA", "Use TLS, trusting the authorities in this PEM file",
      tls_field(&TlsOptions::ca_file));
  CLI::Option* certificate =
      add("--tls-client-cert", "FILE", "TRIHIT_TLS_CLIENT_CERT",
          "Use mutual TLS, with this certificate", tls_field(&TlsOptions::cert_file));
  CLI::Option* key = add("--tls-client-key", "FILE", "TRIHIT_TLS_CLIENT_KEY",
                         "That certificate's private key", tls_field(&TlsOptions::key_file));
  certificate->needs(key);
  key->needs(certificate);
  add("--tls-server-name", "NAME", "TRIHIT_TLS_SERVER_NAME",
      "Use TLS, expecting this name in the server's certificate",
      tls_field(&TlsOptions::server_name));
}

void AddGroupFlags(CLI::App& app, Filter& filter) {
  const auto add_groups = [&](const std::string& name, const std::string& help,
                              std::vector<std::string>& target) {
    const auto take = [&target](std::string_view group) {
      target.emplace_back(group);
      return Status();
    };
    AddParsedFlag(app, name, "NAME", help, take)->take_all()->group("Query");
  };
  add_groups("--only-group", "See only this group; repeat for more", filter.only_groups);
  add_groups("--skip-group", "Do not see this group; repeat for more", filter.skip_groups);
}

void AddQueryFlags(CLI::App& app, std::span<const Kind> kinds, QueryFlags& flags) {
  ColumnSet offered = 0;
  bool takes_slope_filter = false;
  for (const Kind kind : kinds) {
    ForEachParameter(flags.Of(kind), [&](const ParameterInfo& parameter, auto& value) {
      AddParameterFlag(app, kind, parameter, value, flags);
    });
    offered |= InfoOf(kind).on_request;
    takes_slope_filter |= InfoOf(kind).takes_slope_filter;
  }
  // Each flag takes one name, because a group's name may hold a comma.
  AddGroupFlags(app, flags.filter);
  if (takes_slope_filter) {
    AddSharedFlag(app, "other kinds", "--max-slope", "DEGREES",
                  "See only triangles this close to level: 45 is walkable, 90 hides ceilings",
                  ParseInto(flags.filter.max_slope_degrees, ParseAmount));
  }
  AddDetailsFlag(app, offered, flags.details);
  // A Move's help leaves the flag out, but MakeQuery can still say why it does not apply.
  AddParsedFlag(app, "--max-hits", "N", "Find up to this many hits for each point, the best first",
                ParseInto(flags.max_hits, WholeNumber(1, kMaxHits)))
      ->group(kinds.size() == 1 && kinds[0] == Kind::kMove ? "" : "Query");
  AddSceneFlags(app, flags);
}

}  // namespace trihit
