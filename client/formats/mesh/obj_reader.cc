#include <algorithm>
#include <array>
#include <charconv>
#include <unordered_map>

#include "client/formats/mesh/mesh_readers.h"
#include "client/formats/mesh/obj_notes.h"
#include "client/formats/text/encoding.h"
#include "client/formats/text/line_reader.h"
#include "client/formats/text/words.h"
#include "proto/base/errors.h"
#include "proto/base/text.h"
#include "proto/model/contract_limits.h"

namespace trihit::formats {
namespace {

// These statements add nothing to collide with.
constexpr auto kIgnored = std::to_array<std::string_view>(
    {"vt",        "vn",         "vp",   "s",     "l",        "p",        "mtllib", "usemap",
     "maplib",    "mg",         "lod",  "bevel", "c_interp", "d_interp", "ctech",  "stech",
     "trace_obj", "shadow_obj", "curv", "curv2", "cstype",   "deg",      "bmat",   "step",
     "parm",      "trim",       "hole", "scrv",  "sp",       "end",      "con"});

// Skips space, and returns whether anything but a comment is left.
bool HasMore(std::string_view& rest) {
  SkipSpace(rest);
  return !rest.empty() && rest[0] != '#';
}

// Names such as "Material #25" are common, so a comment needs a space on both sides of its mark.
std::string_view NameIn(std::string_view rest) {
  return TruncateUtf8(Trim(rest.substr(0, rest.find(" # "))), kComparedNameBytes);
}

// Removes a vertex's comment. The mark in -1.#IND00 starts none.
std::string_view WithoutComment(std::string_view line) {
  size_t mark = line.find('#');
  for (; mark != std::string_view::npos; mark = line.find('#', mark + 1)) {
    std::string_view rest = line.substr(line.find_last_of(" \t", mark) + 1);
    if (!IsWindowsNan(TakeWord(rest))) break;
  }
  return line.substr(0, mark);
}

// A path or a name may end in a backslash too, but not after a space or a digit.
bool IsContinued(std::string_view line) {
  return line.size() >= 2 && line.back() == '\\' && line.find('#') == std::string_view::npos &&
         (IsSpace(line.end()[-2]) || IsDigit(line.end()[-2]));
}

class ObjReader {
 public:
  ObjReader(Input& input, MeshBuilder& mesh)
      : lines_(input), mesh_(mesh), numbers_(mesh.MakeNumberReader()) {}

  Status Read() {
    mesh_.TolerateBlemishes([this](const Status& problem) { return lines_.Here(problem); });
    for (std::string_view line; lines_.Next(line);) {
      line = Trim(line);
      if (IsContinued(line)) line = JoinLines(line);
      if (const Status status = ReadStatement(line); !status.ok()) return lines_.Here(status);
    }
    TRIHIT_RETURN_IF_ERROR(lines_.status());
    for (const Postponed& face : postponed_) {
      TRIHIT_RETURN_IF_ERROR(LineReader::AtLine(face.line, AddPostponed(face)));
    }
    return {};
  }

 private:
  // A face may come before its vertices. To keep the order, all faces after it wait as well.
  struct Postponed {
    uint64_t line;
    std::vector<uint32_t> corners;
    size_t names;  // An index into postponed_names_.
  };
  struct Names {
    std::string group;
    std::string material;
  };

  std::string_view JoinLines(std::string_view line) {
    joined_.clear();
    while (IsContinued(line) && joined_.size() < kMaxLineBytes) {
      joined_.append(line.substr(0, line.size() - 1)) += ' ';
      if (!lines_.Next(line)) return joined_;
      while (!line.empty() && IsSpace(line.back())) line.remove_suffix(1);
    }
    return joined_.append(line);
  }

  Status ReadStatement(std::string_view line) {
    if (line.empty()) return {};
    if (line[0] == '#') return ReadNote(line);
    const std::string_view keyword = TakeWord(line);
    if (IsKeyword(keyword, "v")) return ReadVertex(line);
    if (IsKeyword(keyword, "f") || IsKeyword(keyword, "fo")) return ReadFace(line);
    if (IsKeyword(keyword, "o")) {
      object_ = Declared(NameIn(line));
      SetNames({object_, names_.material});
      starts_object_ = true;
    } else if (IsKeyword(keyword, "g")) {
      if (mesh_.groups().by_instance() && !object_.empty()) return {};
      // In a file with no `o`, each `g` starts an object.
      starts_object_ = mesh_.groups().by_instance();
      const std::string_view name = NameIn(line);
      const bool is_none = name.empty() || (name == "default" && !object_.empty());
      SetNames({is_none ? object_ : Declared(name), names_.material});
    } else if (IsKeyword(keyword, "usemtl")) {
      SetNames({names_.group, std::string(NameIn(line))});
    } else if (std::ranges::none_of(kIgnored, [&](auto k) { return IsKeyword(keyword, k); })) {
      return SkipUnknown(keyword);
    }
    return {};
  }

  // Skipping a mangled vertex would shift every later index, so only plain words are skipped.
  Status SkipUnknown(std::string_view keyword) {
    if (!std::ranges::all_of(keyword, [](char c) { return IsLetter(c) || c == '_'; })) {
      return InvalidArgument("{} is not an OBJ statement, such as \"v\" or \"f\"", Quoted(keyword));
    }
    if (!std::exchange(warned_of_unknown_, true)) {
      mesh_.Warn(fmt::format("line {}: skipping {} and any other statement that is not a polygon",
                             lines_.number(), Quoted(keyword)));
    }
    return {};
  }

  Status ReadNote(std::string_view line) {
    if (line.starts_with(kObjUpNote)) {
      const std::string_view axis = line.substr(kObjUpNote.size());
      if (axis == "y" || axis == "z") mesh_.SetUpAxis(axis == "y" ? UpAxis::kY : UpAxis::kZ);
    } else if (line.starts_with(kObjGroupNote)) {
      const std::string_view escaped = line.substr(kObjGroupNote.size());
      return mesh_.groups().Declare(declared_[std::string(escaped)] = PercentDecode(escaped));
    }
    return {};
  }

  std::string Declared(std::string_view name) const {
    const auto found = declared_.find(std::string(name));
    return found == declared_.end() ? std::string(name) : found->second;
  }

  void SetNames(Names names) {
    names_ = std::move(names);
    names_changed_ = true;
  }

  void UseNames(const Names& names) {
    mesh_.groups().SetObject(names.group);
    mesh_.groups().SetMaterial(names.material);
  }

  Status ReadVertex(std::string_view rest) {
    rest = WithoutComment(rest);
    std::array<double, 3> at = {};
    for (size_t i = 0; i < at.size(); ++i) {
      if (!HasMore(rest)) {
        return InvalidArgument("a vertex needs 3 coordinates with spaces between; this has {}", i);
      }
      TRIHIT_RETURN_IF_ERROR(numbers_.Take(rest, at[i]));
    }
    // A weight or a colour may follow. Anything else means that a line break was lost.
    for (double unused = 0; HasMore(rest);) TRIHIT_RETURN_IF_ERROR(numbers_.Take(rest, unused));
    return mesh_.AddVertex(mesh_.FromText(at[0]), mesh_.FromText(at[1]), mesh_.FromText(at[2]));
  }

  // Removes a corner, such as 7, -1 or 7/3/5, from `rest`.
  Status TakeCorner(std::string_view& rest, uint32_t& corner) const {
    const char* const end = rest.data() + rest.size();
    int64_t index = 0;
    auto [stop, error] = std::from_chars(rest.data() + (rest[0] == '+' ? 1 : 0), end, index);
    if (stop != end && *stop == '/') {
      while (stop != end && (IsDigit(*stop) || *stop == '/' || *stop == '-')) ++stop;
    }
    if (error != std::errc() || (stop != end && !IsSpace(*stop) && *stop != '#')) {
      return InvalidArgument("{} is not a vertex index", Quoted(TakeWord(rest)));
    }
    rest.remove_prefix(stop - rest.data());
    if (index == 0) return InvalidArgument("a face uses vertex index 0, but OBJ counts from 1");
    const int64_t from_zero = index < 0 ? index + int64_t{vertex_count()} : index - 1;
    if (from_zero < 0 || from_zero >= int64_t{kMaxVertices}) return NoSuchVertex(index);
    corner = static_cast<uint32_t>(from_zero);
    return {};
  }

  Status ReadFace(std::string_view rest) {
    corners_.clear();
    bool early = !postponed_.empty();
    for (uint32_t corner = 0; HasMore(rest); corners_.push_back(corner)) {
      TRIHIT_RETURN_IF_ERROR(TakeCorner(rest, corner));
      early |= corner >= vertex_count();
    }
    if (corners_.size() < 3) {
      if (!lines_.is_unfinished()) return mesh_.AddFace(corners_);
      return InvalidArgument("a face has {} corners and needs 3; is the file cut off?",
                             corners_.size());
    }
    // A file that trihit wrote declares its groups, and returns to them.
    if (std::exchange(starts_object_, false) && declared_.empty())
      names_.group = mesh_.groups().NameNewObject(names_.group);
    const bool names_changed = std::exchange(names_changed_, false);
    if (!early) {
      if (names_changed) UseNames(names_);
      return mesh_.AddFace(corners_);
    }
    if (names_changed || postponed_.empty()) postponed_names_.push_back(names_);
    postponed_.push_back({lines_.number(), corners_, postponed_names_.size() - 1});
    return {};
  }

  Status AddPostponed(const Postponed& face) {
    for (const uint32_t corner : face.corners) {
      if (corner >= vertex_count()) return NoSuchVertex(int64_t{corner} + 1);
    }
    UseNames(postponed_names_[face.names]);
    return mesh_.AddFace(face.corners);
  }

  uint32_t vertex_count() const { return static_cast<uint32_t>(mesh_.vertex_count()); }

  Status NoSuchVertex(int64_t index) const {
    return InvalidArgument("a face uses vertex index {} of {}", index, vertex_count());
  }

  LineReader lines_;
  MeshBuilder& mesh_;
  NumberReader numbers_;
  std::string joined_;
  std::vector<uint32_t> corners_;
  std::string object_;
  Names names_;
  bool names_changed_ = false;
  bool starts_object_ = false;
  std::unordered_map<std::string, std::string> declared_;
  std::vector<Postponed> postponed_;
  std::vector<Names> postponed_names_;
  bool warned_of_unknown_ = false;
};

}  // namespace

Status ReadObj(Input& input, MeshBuilder& mesh) { return ObjReader(input, mesh).Read(); }

}  // namespace trihit::formats
