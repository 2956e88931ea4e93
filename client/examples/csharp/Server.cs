// A game server whose hundred players run at a wall that comes toward them, for a second at 60 Hz.
//
//   dotnet run -- 127.0.0.1:7341

using System.Numerics;
using Trihit;

try
{
    // With HoldMeshes, this process answers any tick that the server does not.
    using var querier = new Querier(new() { Servers = args.FirstOrDefault("127.0.0.1:7341"), HoldMeshes = true });
    querier.PutMesh("floor", [new(-90, 0, -90), new(0, 0, 90), new(90, 0, -90)], [0, 1, 2]);
    querier.PutMesh("wall", [new(0, 0, -90), new(0, 0, 90), new(0, 90, 0)], [0, 1, 2]);
    querier.Connect(TimeSpan.FromSeconds(10));

    using var scene = new Scene();
    scene.Place(0, "floor", Transform.Identity);
    using var request = new Request(querier);
    Vector3[] feet = Enumerable.Range(0, 100).Select(i => new Vector3(0, 0.1f, 0.1f * i)).ToArray();
    var steps = new Segment[feet.Length];
    int byServer = 0;

    using var timer = new PeriodicTimer(TimeSpan.FromSeconds(1.0 / 60));
    for (int tick = 1; tick <= 60 && await timer.WaitForNextTickAsync(); ++tick)
    {
        scene.Place(1, "wall", Transform.FromParts(new(3 - tick / 60f, 0, 0), Quaternion.Identity, Vector3.One));
        for (int i = 0; i < feet.Length; ++i) steps[i] = new(feet[i], feet[i] + new Vector3(0.07f, -0.05f, 0));

        request.Clear();
        int moves = request.Move(scene, steps, radius: 0.4f, height: 1.8f, stepUp: 0.35f);
        request.Submit(TimeSpan.FromMilliseconds(8));
        // A real game reads its players' input and runs its scripts here.
        request.Wait();
        request[moves].Ends.CopyTo(feet);
        if (request.Source == Source.Server) ++byServer;
    }
    Console.WriteLine($"the server answered {byServer} of 60 ticks");
    Console.WriteLine($"move: x = {feet[0].X:F2}, {(request[0].Contacts[0].HasFlag(Contact.Wall) ? "at a wall" : "in the open")}");
    return 0;
}
catch (TrihitException error)
{
    Console.Error.WriteLine(error.Message);
    return 1;
}
