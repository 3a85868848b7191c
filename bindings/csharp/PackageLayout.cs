#if NET
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Text.Json;
using System.Text.RegularExpressions;

/// <summary>What Unity asks of a package's files, as far as that can be checked without it.</summary>
internal static class PackageLayout
{
    public static void Check(string package)
    {
        var guids = new HashSet<string>();
        var assemblies = new HashSet<string> { "Unity.Netcode.Runtime", "Unity.Collections" };
        var references = new List<string>();
        foreach (string path in Directory.GetFileSystemEntries(package, "*", SearchOption.AllDirectories))
        {
            if (Path.GetRelativePath(package, path).Contains('~'))
            {
                Expect.That(!path.EndsWith(".meta"), $"{path} is for something that Unity does not import");
                continue;
            }
            if (path.EndsWith(".meta"))
            {
                var guid = Regex.Match(File.ReadAllText(path), "^guid: [0-9a-f]{32}$", RegexOptions.Multiline);
                Expect.That(guid.Success && guids.Add(guid.Value), $"{path} has no GUID of its own");
                continue;
            }
            Expect.That(File.Exists(path + ".meta"), $"{path} has no .meta");
            if (path.EndsWith(".asmdef"))
            {
                JsonElement definition = Read(path);
                assemblies.Add(definition.GetProperty("name").GetString());
                if (definition.TryGetProperty("references", out JsonElement named))
                {
                    references.AddRange(named.EnumerateArray().Select(name => name.GetString()));
                }
            }
            else if (path.EndsWith(".cs"))
            {
                // Unity finds a component by its file's name.
                string name = Regex.Match(File.ReadAllText(path), @"class (\w+) : \w+Behaviour").Groups[1].Value;
                Expect.That(name == "" || name == Path.GetFileNameWithoutExtension(path), $"{path} holds {name}");
            }
        }
        Expect.That(references.Count != 0 && assemblies.IsSupersetOf(references), "an assembly is missing");
        JsonElement manifest = Read(Path.Combine(package, "package.json"));
        foreach (JsonElement sample in manifest.GetProperty("samples").EnumerateArray())
        {
            Expect.That(Directory.Exists(Path.Combine(package, sample.GetProperty("path").GetString())));
        }
    }

    private static JsonElement Read(string path) => JsonDocument.Parse(File.ReadAllText(path)).RootElement;
}
#endif
