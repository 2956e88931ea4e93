using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;
using System.Text;

namespace Trihit
{
    /// <summary>Memory for arguments, which does not move, and which is used again after Clear.</summary>
    internal sealed unsafe class Arena : IDisposable
    {
        private sealed class Block : Native.Handle
        {
            public readonly long Bytes;

            public Block(long bytes)
            {
                SetHandle(Marshal.AllocHGlobal((IntPtr)bytes));
                Bytes = bytes;
            }

            protected override void Destroy() => Marshal.FreeHGlobal(handle);
        }

        // Each is at least twice as large as the one before.
        private readonly List<Block> blocks = new List<Block>();
        private long used;

        public void Clear()
        {
            for (; blocks.Count > 1; blocks.RemoveAt(0)) blocks[0].Dispose();
            used = 0;
        }

        public void Dispose()
        {
            foreach (Block block in blocks) block.Dispose();
            blocks.Clear();
        }

        public T* Copy<T>(ReadOnlySpan<T> values) where T : unmanaged
        {
            var copy = (T*)Allocate((long)values.Length * sizeof(T));
            values.CopyTo(new Span<T>(copy, values.Length));
            return copy;
        }

        public byte* Text(string? text)
        {
            if (text == null) return null;
            // C would take the part before it for the whole.
            if (text.IndexOf('\0') >= 0) throw new ArgumentException("A name or a path has a zero character.");
            int length = Encoding.UTF8.GetByteCount(text);
            byte* copy = Allocate(length + 1);
            Encoding.UTF8.GetBytes(text.AsSpan(), new Span<byte>(copy, length));
            copy[length] = 0;
            return copy;
        }

        public byte** Texts(ReadOnlySpan<string> texts)
        {
            var copies = (byte**)Allocate((long)texts.Length * sizeof(byte*));
            for (int i = 0; i < texts.Length; ++i) copies[i] = Text(texts[i]);
            return copies;
        }

        private byte* Allocate(long bytes)
        {
            bytes = (bytes + 7) / 8 * 8;
            long room = blocks.Count == 0 ? -1 : blocks[blocks.Count - 1].Bytes;
            if (used + bytes > room)
            {
                blocks.Add(new Block(Math.Max(2 * room, bytes + 256)));
                used = 0;
            }
            used += bytes;
            return (byte*)blocks[blocks.Count - 1].DangerousGetHandle() + (used - bytes);
        }
    }
}
