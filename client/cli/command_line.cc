// The commands, their flags and their help. No other file of the program includes CLI11.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <csignal>
#include <utility>

#include "api/check/check.h"
#include "client/cli/commands/commands.h"
#include "client/cli/completion.h"
#include "client/cli/flag_values.h"
#include "client/common/exit_status.h"
#include "client/common/flags.h"
#include "client/common/quantities.h"
#include "client/common/suggestions.h"
#include "client/formats/text/words.h"
#include "proto/base/errors.h"
#include "proto/base/text.h"
#include "proto/model/mesh_validation.h"

namespace trihit::cli {
namespace {

class CommandLine {
 public:
  CommandLine() {
    app_.require_subcommand(0, 1);
    app_.footer(
        "Start a server with `trihitd`, then:\n  trihit put samples/keep.obj\n  trihit ground keep "
        "--step-up 0.5 3,1,4\n\n`trihit COMMAND --help` gives a command's flags and an example.\n"
        "Exit status: 0 done (a miss too), 1 failed, 2 wrong usage, 3 a check found a fault.");
    AddMeshCommands();
    for (const Kind kind : kAllKinds) AddQueryCommand(kind);
    AddPlotCommand();
    AddConnection(Add("Servers", "status", ShowStatus,
                      "Show each server, and where replicas disagree",
                      "--server 10.0.0.1,10.0.0.2"))
        .add_flag("--fail-on-difference", arguments_.fail_on_difference,
                  "Exit with 3 unless the replicas agree on every mesh");
    AddConnection(Add("Servers", "health", Health, "Exit with 0 if every server is serving, else 1",
                      "--server 10.0.0.1"));
    app_.add_subcommand("completion", "Print a script that makes bash complete commands and meshes")
        ->group("Shell")
        ->footer("Example:\n  source <(trihit completion)")
        ->add_option("SHELL", "Only bash")
        ->check(CLI::IsMember({"bash"}));
  }

  int Run(std::vector<std::string> words, Output& out) {
    Tidy(words);
    if (!IsCommand(words[1]) && !words[1].starts_with('-')) {
      return ReportUsageError(fmt::format("there is no command {}{}\nSee 'trihit --help'.",
                                          Quoted(words[1]),
                                          Suggest(words[1], CommandNames(), "commands")));
    }
    if (IsCommand(words[1]) && words[1] != "completion") KeepOnly(words[1]);
    std::vector<const char*> argv;
    argv.reserve(words.size());
    for (const std::string& word : words) argv.push_back(word.c_str());
    if (const std::optional<int> ended = ParseCommandLine(app_, argv.size(), argv.data())) {
      // Container engines reserve 2 in a health check.
      return words[1] == "health" ? std::min(*ended, kExitFailed) : *ended;
    }
    if (words[1] == "completion") {
      out.Write(Completion());
      return kExitDone;
    }
    if (const Status taken = TakeMeshAsPoint(); !taken.ok())
      return ReportUsageError(taken.message());
    // For a Move, --max-slope is a parameter, and must hide nothing from a plot.
    if (arguments_.kind == Kind::kMove) arguments_.query.filter.max_slope_degrees.reset();
    return command_ != nullptr ? command_(arguments_, out)
                               : ReportUsageError("name a command\n\n" + app_.help());
  }

 private:
  // Rewrites what people type into what CLI11 accepts. Afterwards there are at least two words.
  void Tidy(std::vector<std::string>& words) const {
    if (words.size() < 2) words.resize(2, "--");
    if (words[1] == "help") words[1] = "--help";
    if (words[1].starts_with('-')) {  // Flags may come before the command.
      const auto command = std::find_if(words.begin() + 1, words.end(),
                                        [this](auto& word) { return IsCommand(word); });
      if (command != words.end()) std::rotate(words.begin() + 1, command, command + 1);
    }
    for (std::string& word : words) {
      // A leading space keeps CLI11 from taking a point for a flag or a list.
      const bool is_bracketed = word.size() > 1 && word[0] == '[' && !IsLetter(word[1]);
      const bool is_negative =
          word.starts_with("-.") || word.starts_with("-inf") || word.starts_with("-nan");
      if ((is_bracketed || is_negative) && word.find(',') != std::string::npos) word.insert(0, " ");
    }
  }

  // With --scene there is no MESH, so what CLI11 put there is the first point.
  Status TakeMeshAsPoint() {
    if (arguments_.query.scene_file.empty() || arguments_.mesh.empty()) return {};
    if (ValidateMeshName(arguments_.mesh).ok() && !ParseNumber<float>(arguments_.mesh).ok()) {
      return InvalidArgument(
          "--scene takes the place of a mesh; leave out {}, or list it in the scene",
          Quoted(arguments_.mesh));
    }
    arguments_.points.insert(arguments_.points.begin(), std::exchange(arguments_.mesh, {}));
    return {};
  }

  // CLI11 fills every command's flags from the environment, and the commands share their targets.
  // If the others were kept, TRIHIT_SERVER would win over --server.
  void KeepOnly(const std::string& name) {
    for (CLI::App* command : app_.get_subcommands({})) {
      if (command->get_name() != name) app_.remove_subcommand(command);
    }
  }

  std::vector<std::string> CommandNames() const {
    std::vector<std::string> names;
    for (const CLI::App* command : app_.get_subcommands({})) names.push_back(command->get_name());
    return names;
  }

  bool IsCommand(const std::string& word) const {
    return std::ranges::count(CommandNames(), word) > 0;
  }

  std::string Completion() const {
    std::vector<CommandWords> commands;
    for (const CLI::App* command : app_.get_subcommands({})) {
      commands.push_back({command->get_name(), command->get_option_no_throw("MESH") != nullptr});
      for (const CLI::Option* option : command->get_options()) {
        for (const std::string& name : option->get_lnames())
          commands.back().flags.push_back("--" + name);
      }
    }
    return BashCompletion(commands, choices_);
  }

  CLI::App& Add(const std::string& group, const std::string& name, Command command,
                const std::string& summary, std::string_view example) {
    CLI::App& added = *app_.add_subcommand(name, summary);
    added.group(group)->callback([this, command] { command_ = command; });
    added.footer(fmt::format("Example:\n  trihit {} {}", name, example));
    AddChoice<Format>(added, "--format", "How to write the output (default: table)",
                      arguments_.format,
                      {{"table", Format::kTable}, {"csv", Format::kCsv}, {"json", Format::kJson}});
    return added;
  }

  template <typename Value, typename Target>
  void AddChoice(CLI::App& command, const std::string& flag, const std::string& help,
                 Target& target, const std::vector<std::pair<std::string, Value>>& choices) {
    std::string names;
    for (const auto& choice : choices) names += (names.empty() ? "" : "|") + choice.first;
    choices_.push_back({flag, names});
    AddParsedFlag(command, flag, names, help, [&target, choices, names](std::string_view typed) {
      const auto chosen = std::ranges::find_if(
          choices, [&](auto& choice) { return formats::IsKeyword(typed, choice.first); });
      if (chosen == choices.end()) return InvalidArgument("{} is none of {}", Quoted(typed), names);
      target = chosen->second;
      return Status();
    });
  }

  CLI::App& AddConnection(CLI::App& command) {
    AddConnectionFlags(command, arguments_.connection);
    return command;
  }

  CLI::App& AddMesh(CLI::App& command) {
    command.add_option("MESH", arguments_.mesh, "The mesh's name on the server")
        ->required()
        ->type_name("");
    return command;
  }

  CLI::App& AddServedMesh(CLI::App& command) { return AddConnection(AddMesh(command)); }

  CLI::Option* AddOutput(CLI::App& command, const std::string& value_name, const std::string& help,
                         const std::vector<std::string_view>& extensions) {
    return AddParsedFlag(command, "-o,--output", value_name, help,
                         ParseInto(arguments_.output, [extensions](std::string_view path) {
                           return ParsePath(path, extensions);
                         }));
  }

  CLI::Option* AddFiles(CLI::App& command) {
    AddParsedFlag(command, "--name", "NAME", "The mesh's name (default: the file's)",
                  [this](std::string_view name) {
                    arguments_.mesh = name;
                    return ValidateMeshName(name);
                  });
    AddReadFlags(command);
    return command
        .add_option("FILE", arguments_.files,
                    "OBJ, STL, PLY, glTF, GLB, .trimesh, a height map, or a table of triangles")
        ->required()
        ->type_name("");
  }

  void AddReadFlags(CLI::App& command) {
    ReadOptions& read = arguments_.read;
    AddChoice<UpAxis>(command, "--up", "The up axis (default: z if the mesh is flat in z, else y)",
                      read.up_axis, {{"y", UpAxis::kY}, {"z", UpAxis::kZ}});
    AddChoice<GroupBy>(command, "--group-by", "What makes a group (default: object)", read.group_by,
                       {{"object", GroupBy::kObject},
                        {"instance", GroupBy::kInstance},
                        {"material", GroupBy::kMaterial},
                        {"none", GroupBy::kNone}});
    AddParsedFlag(command, "--scale", "FACTOR", "Multiply every coordinate: 0.01 turns cm into m",
                  ParseInto(read.scale, ParseScale));
    AddParsedFlag(command, "--origin", "X,Y,Z",
                  "Subtract this first, to keep map coordinates precise",
                  ParseInto(read.origin, ParseNumbers<3>));
    command.add_flag("--flip-winding", read.flip_winding, "Turn faces around, if floors face down");
    AddChoice<Axis>(
        command, "--mirror",
        "Negate this coordinate and keep faces outward; the name gets -mirror-x or the like",
        arguments_.mirror, {{"x", Axis::kX}, {"y", Axis::kY}, {"z", Axis::kZ}});
    AddColumnsFlag(command, read.columns);
    HeightMapOptions& map = read.height_map;
    for (CLI::Option* option :
         {AddParsedFlag(command, "--spacing", "DISTANCE", "The distance between samples",
                        ParseInto(map.spacing, ParseScale)),
          AddParsedFlag(command, "--heights", "LOW,HIGH", "The heights of black and of white",
                        ParseInto(map.heights, ParseNumbers<2>)),
          AddParsedFlag(command, "--width", "SAMPLES",
                        "A row of a raw file (default: it is square)",
                        ParseInto(map.width, WholeNumber(2, UINT32_MAX))),
          command.add_flag("--big-endian", map.big_endian, "A raw file has the high byte first")}) {
      option->group("Height maps");
    }
  }

  void AddMeshCommands() {
    AddFiles(AddConnection(Add("Meshes", "put", Put, "Upload a mesh file to every server named",
                               "level.glb --name keep --group-by material")))
        ->expected(1)
        ->allow_extra_args(false);
    CLI::App& bake = Add("Meshes", "bake", Bake, "Turn mesh files into a server's data directory",
                         "levels/*.glb -o meshes");
    AddOutput(bake, "DIR", "Where to write NAME.trimesh for each", {})->required();
    AddFiles(bake);
    AddCheckCommand();
    AddConnection(Add("Meshes", "list", List, "List the meshes on a server", "--format json"));
    AddServedMesh(Add("Meshes", "info", Info, "Show a mesh's counts, bounds and groups", "keep"));
    AddOutput(AddServedMesh(
                  Add("Meshes", "get", Get, "Download a mesh, bit for bit", "keep -o copy.obj")),
              "FILE", "An .obj or .trimesh file (default: MESH.obj)", {".obj", ".trimesh"});
    AddServedMesh(Add("Meshes", "rm", Remove, "Delete a mesh from every server named", "keep"));
  }

  void AddQueryArguments(CLI::App& command, std::span<const Kind> kinds, const std::string& help) {
    AddMesh(command).add_option("POINT", arguments_.points, help)->type_name("");
    AddParsedFlag(command, "--points", "FILE", "A table of points; - is standard input",
                  ParseInto(arguments_.points_file,
                            [](std::string_view path) { return ParsePath(path, {}); }));
    AddColumnsFlag(command, arguments_.read.columns);
    AddQueryFlags(command, kinds, arguments_.query);
    CLI::Option* mesh = command.get_option("MESH");
    mesh->description(mesh->get_description() + "; left out with --scene");
    command.get_option("--scene")->each([mesh](const std::string&) { mesh->required(false); });
    AddConnection(command);
    AddDurationFlag(command, "--timeout", "How long to wait for a batch of answers",
                    arguments_.timeout)
        ->group("Connection");
  }

  void AddQueryCommand(Kind kind) {
    const KindInfo& info = InfoOf(kind);
    CLI::App& command =
        Add("Queries", std::string(info.name), Ask, std::string(info.summary), info.example);
    command.preparse_callback([this, kind](size_t) { arguments_.kind = kind; });
    const std::string form = Takes2dPoints(kind)   ? "X,Y for a Z-up mesh, X,Z for a Y-up one"
                             : TakesSegments(kind) ? "X,Y,Z of each start and end"
                                                   : "X,Y,Z";
    AddQueryArguments(command, {&kind, 1}, form + " (default: standard input)");
  }

  void AddPictureFlags(CLI::App& plot) {
    PlotOptions& options = arguments_.plot;
    AddChoice<Shade>(plot, "--shade", "What colour shows (default: height)", options.shade,
                     {{"height", Shade::kHeight}, {"group", Shade::kGroup}});
    AddParsedFlag(plot, "--below", "HEIGHT", "Cut away what is higher, to see a lower storey",
                  ParseInto(options.below, ParseHeight));
    AddParsedFlag(plot, "--region", "A,B,A,B", "Show only the box between two 2D corners",
                  ParseInto(options.region, ParseRegion));
    AddParsedFlag(plot, "--size", "PIXELS",
                  fmt::format("The map's longer side (default: {})", options.size),
                  ParseInto(options.size, ParsePictureSize));
  }

  void AddCheckCommand() {
    CLI::App& command = Add(
        "Meshes", "check", Check,
        "List a mesh's holes and gaps, and triggers that cannot fire; exit with 3 if it has any",
        "level.glb -o findings.png");
    command.add_option("MESH", arguments_.mesh, "A mesh file, or else a mesh's name on the server")
        ->required()
        ->type_name("");
    CheckOptions& options = arguments_.check;
    AddParsedFlag(command, "--limit", "N",
                  fmt::format("The most findings to list (default: {})", options.limit),
                  ParseInto(options.limit, WholeNumber(1, UINT32_MAX)));
    AddParsedFlag(command, "--max-gap", "WIDTH",
                  "The widest gap between floors to report (default: 0.05, or less in a tiny mesh)",
                  ParseInto(options.max_gap, ParseScale));
    AddParsedFlag(command, "--ignore", "KIND,...", "Leave out findings of these kinds",
                  [&options](std::string_view list) {
                    for (const std::string_view kind : SplitList(list)) {
                      if (std::ranges::count(check::kFlawNames, kind) == 0)
                        return InvalidArgument("{} is none of {}", Quoted(kind),
                                               fmt::join(check::kFlawNames, ", "));
                      options.ignored.emplace_back(kind);
                    }
                    return Status();
                  })
        ->take_all();
    AddGroupFlags(command, arguments_.query.filter);
    AddOutput(command, "FILE", "Mark the findings on a .png or .svg map", {".png", ".svg"});
    AddPictureFlags(command);
    AddReadFlags(command);
    AddConnection(command);
  }

  void AddPlotCommand() {
    CLI::App& plot = Add("Queries", "plot", Plot,
                         "Draw a mesh or a scene from above, with hits, misses and paths",
                         "keep -o map.png --kind ground --step-up 0.5 --points spawns.csv");
    AddOutput(plot, "FILE", "A .png or .svg file", {".png", ".svg"})->required();
    AddPictureFlags(plot);
    std::vector<std::pair<std::string, Kind>> kinds;
    kinds.reserve(kAllKinds.size());
    for (const Kind kind : kAllKinds) kinds.emplace_back(KindName(kind), kind);
    AddChoice<Kind>(plot, "--kind", "The query to ask about the points", arguments_.kind, kinds);
    AddQueryArguments(plot, kAllKinds, "As for the command of that kind");
  }

  CLI::App app_{"Stores meshes on a trihit server, and asks it about points and segments.",
                "trihit"};
  Arguments arguments_;
  Command command_ = nullptr;
  std::vector<FlagChoices> choices_ = {
      {"--algorithm", "exact|barycentric|dot-product|parametric|all"}};
};

}  // namespace
}  // namespace trihit::cli

int main(int argc, char** argv) try {
  std::signal(SIGPIPE, SIG_IGN);  // Output sees a closed pipe for itself.
  trihit::cli::Output out;
  const int exit_status = trihit::cli::CommandLine().Run({argv, argv + argc}, out);
  out.Flush();
  return out.status().ok() ? exit_status : trihit::ReportFailure(out.status());
} catch (const std::bad_alloc&) {
  return trihit::ReportFailure({trihit::StatusCode::kResourceExhausted, "out of memory"});
}
