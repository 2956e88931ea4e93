// The driver in C#. drivers.h says what it does. Its command `test` runs Tests.cs.

using System.Diagnostics;
using System.Numerics;
using System.Runtime.InteropServices;
using Trihit;

Directory.SetCurrentDirectory(args[1]);
string? server = args.ElementAtOrDefault(2);
if (args[0] == "test")
{
    await Tests.Run(server!);
    return;
}
Vector3[] points = MemoryMarshal.Cast<byte, Vector3>(File.ReadAllBytes("points")).ToArray();
Segment[] segments = MemoryMarshal.Cast<byte, Segment>(File.ReadAllBytes("segments")).ToArray();
using var querier = new Querier(new() { Servers = server, HoldMeshes = server == null });
if (server == null) querier.PutMeshFile("keep", "keep.trimesh");
using var request = new Request(querier);
if (args[0] == "bits") WriteBits(); else PrintTime();

int AddEveryKind(Target target, int[]? skipped)
{
    request.Locate(target, MemoryMarshal.Cast<Vector3, Vector2>(points)[..points.Length], Algorithm.Barycentric,
        new() { Details = Details.Weights });
    request.Thick(target, points, 0.5f, new() { Details = Details.Positions | Details.Normals });
    request.Nearest(target, points, 0.75f, new() { Details = Details.Groups, MaxHits = 3 });
    request.Ground(target, points, 0.35f, 1, new() { SkipGroups = ["hall-floor"], MaxSlopeDegrees = 45 });
    request.Raycast(target, segments, options: new() { OnlyGroups = ["door", "upper-floor"] });
    request.Raycast(target, segments, anyHit: true);
    request.Inside(target, points, new() { Details = Details.Groups });
    request.Sweep(target, segments, 0.3f, new(0, 0.5f, 0.1f), new() { Details = Details.ContactNormals });
    return request.Move(target, segments, 0.4f, 1.8f, 0.35f, 0.2f, 0.03f,
        new() { MaxSlopeDegrees = 30, SkipInstances = skipped });
}

void WriteBits()
{
    using var scene = new Scene();
    scene.Place(0, "keep", Transform.Identity);
    scene.Place(1, "keep", Transform.FromParts(new(1, 2, 3), new(0.1f, 0.7f, 0.2f, 0.6f), new(1, 2, 0.5f)));
    AddEveryKind("keep", null);
    int last = AddEveryKind(scene, [0]);
    request.Run(Tests.Patience);
    using Stream output = Console.OpenStandardOutput();
    void Write<T>(ReadOnlySpan<T> column) where T : struct => output.Write(MemoryMarshal.AsBytes(column));
    for (int i = 0; i <= last; ++i)
    {
        Result result = request[i];
        Write(result.Triangles);
        Write(result.Distances);
        Write(result.Heights);
        Write(result.Positions);
        Write(result.Normals);
        Write(result.Weights);
        Write(result.Groups);
        Write(result.ContactNormals);
        Write(result.Ends);
        Write(result.Contacts);
        Write(result.Instances);
    }
}

void PrintTime()
{
    var times = new double[400];
    for (int tick = 0; tick < 2 * times.Length; ++tick)
    {
        long start = Stopwatch.GetTimestamp();
        request.Clear();
        request.Ground("keep", points.AsSpan(0, 1000), 0.35f);
        request.Raycast("keep", segments.AsSpan(0, 2000));
        request.Nearest("keep", points.AsSpan(0, 1000));
        request.Run(Tests.Patience);
        for (int i = 0; i < 3; ++i) _ = request[i].Triangles[0];
        times[tick % times.Length] = Stopwatch.GetElapsedTime(start).TotalMicroseconds;
    }
    Array.Sort(times);
    Console.WriteLine(times[times.Length / 2]);
}
