// A test framework would need a package feed, so a failed check just throws.

using System.Numerics;
using System.Runtime.CompilerServices;
using Trihit;

static class Tests
{
    public static readonly TimeSpan Patience = TimeSpan.FromSeconds(150);
    static readonly Vector3[] Floor = [new(-10, 1, -10), new(0, 1, 10), new(10, 1, -10)];
    static readonly Vector3[] Above = [new(1, 5, 2)];

    public static async Task Run(string server)
    {
        using var querier = new Querier(new() { Servers = server });
        MeshesAreUploadedDescribedAndDeleted(querier);
        querier.PutMesh("floor", Floor, [0, 1, 2]);
        AFailedQueryThrowsOnlyWhenItIsRead(querier);
        ASteadyTickAllocatesNothing(querier);
        NothingIsReadAfterItIsFreed(querier);
        TheFallbackAnswersAndSaysWhy();
        await ATaskEndsWithTheAnswer(querier);
        Console.WriteLine("passed");
    }

    static void MeshesAreUploadedDescribedAndDeleted(Querier querier)
    {
        MeshInfo info = querier.PutMesh("named", Floor, [0, 1, 2], UpAxis.Z, ["a", "t\u00fcr"], [1]);
        Check(info.GroupNames[1] == "t\u00fcr" && info.UpAxis == UpAxis.Z && info.TriangleCount == 1);
        Check(querier.GetMesh("named").Version == info.Version);
        querier.DeleteMesh("named");
        Check(Throws<TrihitException>(() => querier.GetMesh("named")).Code == StatusCode.NotFound);
        Throws<ArgumentException>(() => querier.PutMesh("bad", Floor, [0, 1]));
        Throws<ArgumentException>(() => querier.PutMesh("bad", Floor, [0, 1, 2], UpAxis.Y, ["a"], []));
        Throws<ArgumentException>(() => querier.GetMesh("floor\0more"));
        Check(Throws<TrihitException>(() => querier.PutMesh("bad", Floor, [0, 1, -1])).Code == StatusCode.InvalidArgument);
        Check(Throws<TrihitException>(() => new Querier(new())).Code == StatusCode.InvalidArgument);
    }

    static void AFailedQueryThrowsOnlyWhenItIsRead(Querier querier)
    {
        using var request = new Request(querier);
        request.Nearest("absent", Above);
        request.Nearest(new Target("floor", 7), Above);
        request.Nearest("floor", Above);
        Check(request.Run(Patience) == StatusCode.Ok && request.Source == Source.Server);
        Check(request[0].Code == StatusCode.NotFound && request[0].Message.Contains("absent"));
        Check(Throws<TrihitException>(() => _ = request[1].Triangles).Code == StatusCode.Aborted);
        Check(request[2].Distances[0] == 4 && request[2].Heights.IsEmpty);
        Check(request[3].Code == StatusCode.InvalidArgument);
    }

    static void ASteadyTickAllocatesNothing(Querier querier)
    {
        using var scene = new Scene();
        using var request = new Request(querier);
        var options = new QueryOptions { SkipGroups = ["door"], Details = Details.Normals };
        var steps = new Segment[500];
        long before = 0;
        for (int tick = 0; tick < 20; ++tick)
        {
            if (tick == 5) before = GC.GetAllocatedBytesForCurrentThread();
            scene.Place(0, "floor", Transform.FromParts(new(0, tick, 0), Quaternion.Identity, Vector3.One));
            request.Clear();
            request.Move(scene, steps, 0.4f, 1.8f, 0.35f);
            request.Ground(scene, Above, 99, options: options);
            request.Submit(Patience);
            request.Poll();
            request.Wait();
            Check(request[1].Heights[0] == 1 + tick);
        }
        Check(GC.GetAllocatedBytesForCurrentThread() == before);
    }

    static void NothingIsReadAfterItIsFreed(Querier querier)
    {
        var request = new Request(querier);
        request.Nearest("floor", Above);
        request.Run(Patience);
        Result old = request[0];
        request.Run(Patience);
        Throws<InvalidOperationException>(() => _ = old.Distances);
        using (var scene = new Scene()) request.Nearest(scene, Above);
        Throws<ObjectDisposedException>(() => request.Submit(Patience));
        request.Dispose();
        Throws<ObjectDisposedException>(() => request.Poll());
        Throws<InvalidOperationException>(() => _ = default(Result).Triangles);
    }

    static void TheFallbackAnswersAndSaysWhy()
    {
        using var querier = new Querier(new() { Servers = "unix:absent", HoldMeshes = true });
        Check(Throws<TrihitException>(() => querier.PutMesh("floor", Floor, [0, 1, 2])).Code == StatusCode.Unavailable);
        using var request = new Request(querier);
        request.Nearest("floor", Above);
        Check(request.Run(TimeSpan.FromMilliseconds(5)) == StatusCode.Ok && request[0].Distances[0] == 4);
        Check(request.Source == Source.Engine && request.ServerFailure != "");
    }

    static async Task ATaskEndsWithTheAnswer(Querier querier)
    {
        using var request = new Request(querier);
        request.Nearest("floor", Above);
        Check(await request.RunAsync(Patience) == StatusCode.Ok);
        Check(request[0].Distances[0] == 4);
    }

    static void Check(bool condition, [CallerArgumentExpression(nameof(condition))] string text = "")
    {
        if (!condition) throw new Exception("Failed: " + text);
    }

    static T Throws<T>(Action action) where T : Exception
    {
        try
        {
            action();
        }
        catch (T error)
        {
            return error;
        }
        throw new Exception("Did not throw " + typeof(T).Name);
    }
}
