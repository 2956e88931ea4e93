#include "server/daemon/flags.h"

#include <CLI/CLI.hpp>
#include <cstdlib>
#include <map>

#include "proto/base/ascii.h"
#include "proto/base/errors.h"
#include "proto/base/machine.h"
#include "proto/base/release.h"
#include "proto/base/text.h"
#include "proto/base/text_file.h"
#include "proto/model/query_kind.h"
#include "server/daemon/flag_values.h"
#include "server/transport/listener.h"

namespace trihit {
namespace {

using std::chrono::microseconds;
using Setter = std::function<Status(std::string_view)>;

constexpr microseconds kShortestTimeout = std::chrono::milliseconds(1);
constexpr microseconds kLongestTimeout = std::chrono::hours(1);
// Leaves time to answer the requests under way, and still to end within 5 s.
constexpr microseconds kLongestDrainDelay = std::chrono::seconds(2);

struct Flag {
  std::string name;
  // Empty for a switch.
  std::string value_name;
  std::string help;
  Setter set;
};

template <typename Field, typename Parse, typename... Bounds>
Setter Parsed(Field& field, Parse parse, Bounds... bounds) {
  return [&field, parse, bounds...](std::string_view text) {
    const auto value = parse(text, bounds...);
    if (value.ok()) field = static_cast<Field>(*value);
    return value.status();
  };
}

StatusOr<std::string> ParsePath(std::string_view text) {
  // An unset shell variable must not quietly turn off tokens or durability.
  if (text.empty()) return InvalidArgument("the path is empty");
  // No shell expands a config file, where ~ or $HOME would become a folder of that name.
  if (text.starts_with('~') || text.find('$') != std::string_view::npos) {
    return InvalidArgument("{} has a ~ or $, which only a shell expands; write the path in full",
                           Quoted(text));
  }
  return std::string(text);
}

StatusOr<std::string> ParseAddress(std::string_view text, bool allow_unix) {
  if (!allow_unix || !text.starts_with(kUnixPrefix)) {
    TRIHIT_RETURN_IF_ERROR(SplitHostPort(text).status());
  }
  return std::string(text);
}

template <typename Field>
Setter OneOf(Field& field, std::optional<Field> (*parse)(std::string_view), const char* choices) {
  return [&field, parse, choices](std::string_view text) {
    const std::optional<Field> value = parse(text);
    if (!value) return InvalidArgument("{} is not one of {}", Quoted(text), choices);
    field = *value;
    return Status();
  };
}

std::optional<LogLevel> ParseLogLevel(std::string_view text) {
  if (text == "debug") return LogLevel::kDebug;
  if (text == "info") return LogLevel::kInfo;
  if (text == "warn" || text == "warning") return LogLevel::kWarn;
  return text == "error" ? std::optional(LogLevel::kError) : std::nullopt;
}

std::optional<LogFormat> ParseLogFormat(std::string_view text) {
  if (text == "text") return LogFormat::kText;
  return text == "json" ? std::optional(LogFormat::kJson) : std::nullopt;
}

std::vector<Flag> Flags(Settings& s) {
  return {
      {"listen", "ADDRESS", "HOST:PORT or unix:PATH; port 0 picks one [127.0.0.1:7341]",
       Parsed(s.listen, ParseAddress, true)},
      {"algorithm", "NAME",
       "For a Locate that names none: exact, barycentric, dot-product or parametric [exact]",
       OneOf(s.algorithm, ParseAlgorithm, "exact, barycentric, dot-product and parametric")},
      {"threads", "N", "Threads that answer queries [the CPUs that it may use]",
       Parsed(s.threads, ParseCount, 1024)},
      {"simd", "LEVEL", "The most that it may use: auto, avx512, avx2, sse4 or scalar [auto]",
       OneOf(s.simd, ParseSimdLevel, "auto, avx512, avx2, sse4 and scalar")},
      {"data-dir", "DIR", "Keep meshes in this directory, and load them at start and on SIGHUP",
       Parsed(s.store.data_dir, ParsePath)},
      {"read-only", "", "Serve the data directory, and refuse uploads and deletes",
       Parsed(s.store.read_only, ParseSwitch)},
      {"follow", "TIME", "Wait for a read-only directory to fill, then look for changes this often",
       Parsed(s.follow, ParseTimeSpan, kShortestTimeout, kLongestTimeout)},
      {"max-memory", "SIZE", "For meshes and indexes, such as 512MiB [half of what it may use]",
       Parsed(s.store.max_memory, ParseSize)},
      {"max-request-memory", "SIZE", "For large requests under way [an eighth of what it may use]",
       Parsed(s.max_request_memory, ParseSize)},
      {"max-scene-cache", "SIZE", "For placements that stand still [a 32nd of what it may use]",
       Parsed(s.max_scene_cache, ParseSize)},
      {"max-meshes", "N", "Meshes held [10000]", Parsed(s.store.max_meshes, ParseCount, 1'000'000)},
      {"max-streams", "N", "Query streams open at once [4096]",
       Parsed(s.max_streams, ParseCount, 1'000'000)},
      {"max-uploads", "N", "Uploads under way at once [8]", Parsed(s.max_uploads, ParseCount, 256)},
      {"request-timeout", "TIME", "The longest that one request is worked on [5s]",
       Parsed(s.request_timeout, ParseTimeSpan, kShortestTimeout, kLongestTimeout)},
      {"stall-timeout", "TIME",
       "The longest wait for an upload's message, or to be read from [30s]",
       Parsed(s.stall_timeout, ParseTimeSpan, kShortestTimeout, kLongestTimeout)},
      {"drain-delay", "TIME", "After SIGTERM, serve this long as NOT_SERVING; at most 2s [500ms]",
       Parsed(s.drain_delay, ParseTimeSpan, microseconds(0), kLongestDrainDelay)},
      {"query-token-file", "FILE", "Holds the token that may query and read",
       Parsed(s.query_token_file, ParsePath)},
      {"admin-token-file", "FILE", "Holds the token that may also change meshes",
       Parsed(s.admin_token_file, ParsePath)},
      {"allow-anonymous", "", "Let in callers without a token, on any address",
       Parsed(s.allow_anonymous, ParseSwitch)},
      {"tls-cert", "FILE", "Use TLS, with this PEM certificate chain",
       Parsed(s.tls.certificate, ParsePath)},
      {"tls-key", "FILE", "The certificate's PEM private key", Parsed(s.tls.key, ParsePath)},
      {"tls-client-ca", "FILE", "Require client certificates signed by these PEM authorities",
       Parsed(s.tls.ca, ParsePath)},
      {"metrics-listen", "ADDRESS", "Serve Prometheus metrics at http://HOST:PORT/metrics",
       Parsed(s.metrics_listen, ParseAddress, false)},
      {"log-level", "LEVEL", "debug, info, warn or error [info]",
       OneOf(s.log_level, ParseLogLevel, "debug, info, warn and error")},
      {"log-format", "FORMAT", "text or json [text]",
       OneOf(s.log_format, ParseLogFormat, "text and json")},
  };
}

// A setting's text, and where it came from.
struct Given {
  std::string value;
  std::string source;
};

std::optional<Given> FromEnvironment(std::string_view flag_name) {
  std::string variable = "TRIHIT_";
  for (const char c : flag_name) variable += c == '-' ? '_' : static_cast<char>(std::toupper(c));
  const char* value = std::getenv(variable.c_str());
  if (value == nullptr) return std::nullopt;
  return Given{std::string(Trim(value)), variable};
}

std::optional<Given> FromFlagOrEnvironment(const CLI::App& app, const std::string& name) {
  const CLI::Option& option = *app.get_option("--" + name);
  if (option.count() == 0) return FromEnvironment(name);
  return Given{option.results().back(), "--" + name};
}

StatusOr<std::map<std::string, Given>> ReadConfig(const Given& path,
                                                  const std::vector<Flag>& flags) {
  const StatusOr<std::string> text = ReadTextFile(path.value);
  TRIHIT_RETURN_IF_ERROR(WithContext(path.source, text.status()));
  const StatusOr<std::vector<ConfigLine>> lines = ParseConfig(*text);
  TRIHIT_RETURN_IF_ERROR(WithContext(Printable(path.value), lines.status()));
  std::map<std::string, Given> config;
  for (const ConfigLine& line : *lines) {
    const std::string place = fmt::format("{}: line {}", Printable(path.value), line.number);
    const auto named = [&](const Flag& flag) { return flag.name == line.name; };
    if (std::none_of(flags.begin(), flags.end(), named)) {
      return InvalidArgument("{}: there is no setting {}", place, Quoted(line.name));
    }
    config[line.name] = {line.value, place + ": " + line.name};
  }
  return config;
}

Status Apply(const CLI::App& app, const std::vector<Flag>& flags) {
  StatusOr<std::map<std::string, Given>> config = std::map<std::string, Given>();
  if (const auto path = FromFlagOrEnvironment(app, "config")) config = ReadConfig(*path, flags);
  TRIHIT_RETURN_IF_ERROR(config.status());
  for (const Flag& flag : flags) {
    std::optional<Given> given = FromFlagOrEnvironment(app, flag.name);
    if (!given && config->contains(flag.name)) given = config->at(flag.name);
    if (given) TRIHIT_RETURN_IF_ERROR(WithContext(given->source, flag.set(given->value)));
  }
  return {};
}

Status CheckTogether(const Settings& s) {
  if (s.store.read_only && s.store.data_dir.empty()) {
    return InvalidArgument("--read-only needs a --data-dir to serve");
  }
  if (s.follow != microseconds(0) && !s.store.read_only) {
    return InvalidArgument(
        "--follow needs --read-only, so that only one program changes the files");
  }
  if (s.allow_anonymous && !s.query_token_file.empty()) {
    return InvalidArgument(
        "--allow-anonymous would let anyone query without --query-token-file's "
        "token; drop one of the two");
  }
  if (s.tls.certificate.empty() != s.tls.key.empty()) {
    return InvalidArgument("TLS needs both --tls-cert and --tls-key");
  }
  if (!s.tls.ca.empty() && s.tls.key.empty()) {
    return InvalidArgument("--tls-client-ca needs the server's own --tls-cert and --tls-key");
  }
  return {};
}

void Declare(const std::vector<Flag>& flags, CLI::App& app) {
  for (const Flag& flag : flags) {
    CLI::Option* option = flag.value_name.empty()
                              ? app.add_flag("--" + flag.name)
                              : app.add_option("--" + flag.name)->type_name(flag.value_name);
    option->description(flag.help)->take_last();
  }
  app.add_option("--config")
      ->description("Read `name = value` lines, named as these flags are")
      ->type_name("FILE")
      ->take_last();
  app.set_version_flag("--version", fmt::format("trihitd {}", Release()));
  app.footer(
      "Each flag can also be a variable, such as TRIHIT_MAX_MEMORY. A flag wins over a "
      "variable, and a\nvariable over the --config file.");
  app.get_formatter()->column_width(29);
}

}  // namespace

StatusOr<Invocation> ParseInvocation(int argc, const char* const* argv) {
  Invocation invocation;
  Settings& settings = invocation.settings;
  settings.threads = UsableCpus();
  settings.store.max_memory = UsableMemory() / 2;
  settings.max_request_memory = UsableMemory() / 8;
  settings.max_scene_cache = UsableMemory() / 32;
  const std::vector<Flag> flags = Flags(settings);
  CLI::App app("Answers collision queries on triangle meshes, over gRPC.", "trihitd");
  Declare(flags, app);
  try {
    app.parse(argc, argv);
  } catch (const CLI::CallForHelp&) {
    return Invocation{.printout = app.help()};
  } catch (const CLI::CallForVersion& version) {
    return Invocation{.printout = fmt::format("{}\n", version.what())};
  } catch (const CLI::ParseError& error) {
    return InvalidArgument("{}", Printable(error.what()));
  }
  TRIHIT_RETURN_IF_ERROR(Apply(app, flags));
  TRIHIT_RETURN_IF_ERROR(CheckTogether(settings));
  settings.store.build_threads = settings.threads;
  return invocation;
}

}  // namespace trihit
