using System;
using System.Numerics;

namespace Trihit
{
    /// <summary>The three rows of an affine matrix, with the translation in their W. It must not mirror.</summary>
    public struct Transform
    {
        public Vector4 X;
        public Vector4 Y;
        public Vector4 Z;

        public static Transform Identity => new Transform { X = Vector4.UnitX, Y = Vector4.UnitY, Z = Vector4.UnitZ };

        /// <summary>Scales, then rotates and then translates.</summary>
        public static unsafe Transform FromParts(Vector3 position, Quaternion rotation, Vector3 scale)
        {
            Transform made;
            Native.Check(Native.trihit_make_transform(&position, &rotation, &scale, &made));
            return made;
        }
    }

    /// <summary>
    /// A list of placements, each with any number of instances of one mesh. Instances are numbered from 0,
    /// through all the placements in order. Any number of threads may submit it.
    /// </summary>
    public sealed unsafe class Scene : IDisposable
    {
        internal readonly Native.SceneHandle Handle;
        private readonly Arena arena = new Arena();

        public Scene() => Native.Check(Native.trihit_scene_create(out Handle));

        public void Dispose()
        {
            Handle.Dispose();
            arena.Dispose();
        }

        /// <summary>
        /// Replaces a placement, or adds one if the index is the number that the scene has. Keep instances
        /// that move apart from those that stand still. No thread may submit the scene meanwhile.
        /// </summary>
        public void Place(int index, string mesh, ReadOnlySpan<Transform> instances, ulong meshVersion = 0)
        {
            arena.Clear();
            fixed (Transform* data = instances)
            {
                Native.Check(Native.trihit_scene_place(
                    Handle, (nuint)index, arena.Text(mesh), meshVersion, data, (nuint)instances.Length));
            }
            GC.KeepAlive(this);
        }

        public void Place(int index, string mesh, Transform instance, ulong meshVersion = 0) =>
            Place(index, mesh, new ReadOnlySpan<Transform>(&instance, 1), meshVersion);
    }
}
