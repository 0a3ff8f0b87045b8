#include "Report.h"

#include <array>
#include <cstdio>

namespace streamtidy::audit {
namespace {

std::string jsonString(const std::string &Text) {
  std::string Quoted = "\"";
  for (const unsigned char Letter : Text) {
    std::array<char, sizeof "\\u0000"> Escaped{static_cast<char>(Letter)};
    if (Letter < ' ' || Letter == '"' || Letter == '\\')
      std::snprintf(Escaped.data(), Escaped.size(), "\\u%04x", Letter);
    Quoted += Escaped.data();
  }
  return Quoted + '"';
}

std::string jsonStringOrNull(const std::string &Text) {
  return Text.empty() ? "null" : jsonString(Text);
}

} // namespace

std::vector<Finding> summarize(std::vector<Sighting> Sightings) {
  std::set<CodeAddress> Addresses;
  for (Sighting &Seen : Sightings) {
    Seen.Stack = withoutPlumbing(std::move(Seen.Stack));
    Addresses.insert(Seen.Stack.begin(), Seen.Stack.end());
  }
  const SourceMap Sources = symbolize(Addresses);

  // The instances of a template share their line, and so their finding.
  std::map<std::tuple<std::string, unsigned, std::string, std::string, std::string>, Finding>
      BySite;
  for (const Sighting &Seen : Sightings) {
    const CallSite Site = callSiteOf(Seen.Stack, Sources);
    const std::tuple Key{Site.File, Site.Line, Site.Module, Site.Line == 0 ? Site.Function : "",
                         Seen.Operation};
    BySite.try_emplace(Key, Finding{Seen.Operation, Site}).first->second.Count += Seen.Count;
  }

  std::vector<Finding> Findings;
  for (auto &Entry : BySite)
    Findings.push_back(std::move(Entry.second));
  return Findings;
}

std::string asText(const std::vector<Finding> &Findings) {
  std::string Text;
  std::uint64_t Total = 0;
  for (const auto &[Operation, Site, Count] : Findings) {
    Text += Site.Line != 0 ? Site.File + ":" + std::to_string(Site.Line) : Site.Module;
    Text += ": " + std::to_string(Count) + " x " + Operation;
    Text += Site.Function.empty() ? "\n" : " in " + Site.Function + "\n";
    Total += Count;
  }
  return Text + "streamtidy audit: " + std::to_string(Total) + " default-stream operation" +
         (Total == 1 ? "\n" : "s\n");
}

std::string asJsonLines(const std::vector<Finding> &Findings) {
  std::string Lines;
  for (const auto &[Operation, Site, Count] : Findings) {
    Lines += R"({"operation": )" + jsonString(Operation);
    Lines += R"(, "count": )" + std::to_string(Count);
    Lines += R"(, "file": )" + jsonStringOrNull(Site.File);
    Lines += R"(, "line": )" + (Site.Line != 0 ? std::to_string(Site.Line) : "null");
    Lines += R"(, "function": )" + jsonStringOrNull(Site.Function);
    Lines += R"(, "module": )" + jsonString(Site.Module) + "}\n";
  }
  return Lines;
}

} // namespace streamtidy::audit
