using System;
using System.Collections.Generic;
using System.Numerics;
using System.Threading.Tasks;

namespace Trihit
{
    /// <summary>
    /// One tick's queries, and then their answers. Keep it and Clear it for each tick, which then allocates
    /// nothing. It is for one thread at a time.
    /// </summary>
    public sealed unsafe class Request : IDisposable
    {
        private readonly Native.RequestHandle handle;
        private readonly Arena arena = new Arena();
        // One for each query, which is null if that asks a mesh.
        private readonly List<Scene?> scenes = new List<Scene?>();
        private Native.Query[] queries = new Native.Query[4];
        private Native.Response response;
        private volatile bool awaited;

        public Request(Querier querier) => Native.Check(Native.trihit_request_create(querier.Handle, out handle));

        /// <summary>Who answered. This and the next two are set once it is seen to have ended.</summary>
        public Source Source => response.Source;

        public TimeSpan ServerTime => TimeSpan.FromTicks(10 * response.ServerMicros);

        /// <summary>Why the server's answer was of no use, if the fallback has answered.</summary>
        public string ServerFailure => Native.Text(handle.IsClosed ? null : response.ServerFailure);

        /// <summary>Counts the times that the columns have been discarded.</summary>
        internal int Generation { get; private set; }

        /// <summary>The answers to the query of that index. It waits if it has to.</summary>
        public Result this[int index]
        {
            get
            {
                Wait();
                var result = new Native.Result { Size = (uint)sizeof(Native.Result) };
                StatusCode code = Native.trihit_get_result(Idle(), (nuint)index, &result);
                return new Result(this, result, code);
            }
        }

        public void Dispose()
        {
            ++Generation;
            handle.Dispose();
            arena.Dispose();
        }

        /// <summary>Removes the queries. The last answers stay until the next Submit.</summary>
        public void Clear()
        {
            scenes.Clear();
            arena.Clear();
        }

        // Each of these copies its points, adds a query, and returns its index.

        /// <summary>Which triangle holds each 2D point?</summary>
        public int Locate(Target target, ReadOnlySpan<Vector2> points, Algorithm algorithm = Algorithm.Default,
            in QueryOptions options = default) =>
            Add(new Native.Query { Kind = Native.Kind.Locate, Algorithm = algorithm }, target, points, options);

        /// <summary>Is each point in a triangle that has been given a thickness? Fills Distances.</summary>
        public int Thick(Target target, ReadOnlySpan<Vector3> points, float halfThickness, in QueryOptions options = default) =>
            Add(new Native.Query { Kind = Native.Kind.Thick, HalfThickness = halfThickness }, target, points, options);

        /// <summary>Which point of the mesh is nearest to each? Fills Distances.</summary>
        public int Nearest(Target target, ReadOnlySpan<Vector3> points, float maxDistance = float.PositiveInfinity,
            in QueryOptions options = default) =>
            Add(new Native.Query { Kind = Native.Kind.Nearest, MaxDistance = maxDistance }, target, points, options);

        /// <summary>Which surface does each point stand on? Fills Heights.</summary>
        public int Ground(Target target, ReadOnlySpan<Vector3> points, float stepUp, float maxDrop = float.PositiveInfinity,
            in QueryOptions options = default) =>
            Add(new Native.Query { Kind = Native.Kind.Ground, StepUp = stepUp, MaxDrop = maxDrop }, target, points, options);

        /// <summary>What does each segment hit first? Fills Distances.</summary>
        public int Raycast(Target target, ReadOnlySpan<Segment> segments, bool anyHit = false, in QueryOptions options = default) =>
            Add(new Native.Query { Kind = Native.Kind.Raycast, AnyHit = anyHit ? 1u : 0u }, target, segments, options);

        /// <summary>Which closed group holds each point?</summary>
        public int Inside(Target target, ReadOnlySpan<Vector3> points, in QueryOptions options = default) =>
            Add(new Native.Query { Kind = Native.Kind.Inside }, target, points, options);

        /// <summary>What does a sphere or a capsule touch first along each segment? Fills Distances.</summary>
        public int Sweep(Target target, ReadOnlySpan<Segment> segments, float radius, Vector3 halfAxis = default,
            in QueryOptions options = default) =>
            Add(new Native.Query { Kind = Native.Kind.Sweep, Radius = radius, HalfAxis = halfAxis }, target, segments, options);

        /// <summary>Moves a character's feet along each segment. Fills Ends and Contacts.</summary>
        public int Move(Target target, ReadOnlySpan<Segment> segments, float radius, float height, float stepUp,
            float? stepDown = null, float? skin = null, in QueryOptions options = default)
        {
            var query = new Native.Query { Kind = Native.Kind.Move, Radius = radius, Height = height, StepUp = stepUp };
            (query.StepDown, query.Skin) = (stepDown ?? Native.Unset, skin ?? Native.Unset);
            return Add(query, target, segments, options);
        }

        /// <summary>Discards the last answers, and sends the queries. It never waits for a server.</summary>
        public void Submit(TimeSpan timeout)
        {
            Native.RequestHandle idle = Idle();
            ++Generation;
            response = default;
            int held = 0;
            try
            {
                for (; held < scenes.Count; ++held)
                {
                    bool added = false;
                    scenes[held]?.Handle.DangerousAddRef(ref added);
                }
                fixed (Native.Query* data = queries)
                    Native.Check(Native.trihit_submit(idle, data, (nuint)scenes.Count, Native.Micros(timeout)));
            }
            finally
            {
                while (held > 0) scenes[--held]?.Handle.DangerousRelease();
                GC.KeepAlive(this);
            }
        }

        /// <summary>Whether the request has ended. It never waits for a server, but it runs the fallback.</summary>
        public bool Poll()
        {
            int ended;
            Native.Check(Native.trihit_poll(Idle(), &ended));
            if (ended != 0) Wait();
            return ended != 0;
        }

        /// <summary>
        /// Waits for the server until the deadline, and then runs the fallback if it has to. A failure is
        /// returned and not thrown, since a late tick is an everyday thing. Each result has it too.
        /// </summary>
        public StatusCode Wait() => Wait(Idle());

        /// <summary>Submits and waits.</summary>
        public StatusCode Run(TimeSpan timeout)
        {
            Submit(timeout);
            return Wait();
        }

        /// <summary>Submits, and waits on a thread of the pool. The task is its only allocation.</summary>
        public Task<StatusCode> RunAsync(TimeSpan timeout)
        {
            Submit(timeout);
            awaited = true;
            return Task.Factory.StartNew(self => ((Request)self!).WaitForTask(), this, default,
                TaskCreationOptions.DenyChildAttach, TaskScheduler.Default);
        }

        private StatusCode WaitForTask()
        {
            try
            {
                return Wait(handle);
            }
            finally
            {
                awaited = false;
            }
        }

        private StatusCode Wait(Native.RequestHandle request)
        {
            var filled = new Native.Response { Size = (uint)sizeof(Native.Response) };
            StatusCode code = Native.trihit_wait(request, &filled);
            response = filled;
            return code;
        }

        private Native.RequestHandle Idle() =>
            awaited ? throw new InvalidOperationException("Await RunAsync before using the request again.") : handle;

        private int Add<T>(Native.Query query, Target target, ReadOnlySpan<T> items, in QueryOptions options)
            where T : unmanaged
        {
            if (handle.IsClosed) throw new ObjectDisposedException(nameof(Request));
            query.Size = (uint)sizeof(Native.Query);
            query.Mesh = arena.Text(target.Mesh);
            query.MeshVersion = target.Version;
            query.Scene = target.Scene?.Handle.DangerousGetHandle() ?? IntPtr.Zero;
            query.Items = arena.Copy(items);
            query.ItemCount = (nuint)items.Length;
            query.Details = options.Details;
            query.MaxHits = checked((uint)options.MaxHits);
            query.OnlyGroups = arena.Texts(options.OnlyGroups);
            query.OnlyGroupCount = (nuint)(options.OnlyGroups?.Length ?? 0);
            query.SkipGroups = arena.Texts(options.SkipGroups);
            query.SkipGroupCount = (nuint)(options.SkipGroups?.Length ?? 0);
            query.SkipInstances = arena.Copy<int>(options.SkipInstances);
            query.SkipInstanceCount = (nuint)(options.SkipInstances?.Length ?? 0);
            query.MaxSlopeDegrees = options.MaxSlopeDegrees ?? Native.Unset;
            if (scenes.Count == queries.Length) Array.Resize(ref queries, 2 * queries.Length);
            queries[scenes.Count] = query;
            scenes.Add(target.Scene);
            return scenes.Count - 1;
        }
    }
}
