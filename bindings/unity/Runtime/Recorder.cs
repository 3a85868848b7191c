using System;
using System.IO;

namespace Tracerline
{
    /// <summary>A recording for the hit report and for replay. Call WriteTo each tick, and once after Finish.</summary>
    public sealed unsafe class Recorder : Part
    {
        private readonly byte[] buffer = new byte[16 * 1024];

        /// <summary>It records nothing until it is given a server or a client.</summary>
        public Recorder(Context context) : base(context)
        {
            ulong handle;
            Own(Native.tl_recorder_create(context.Pointer, &handle), &handle);
        }

        /// <summary>Records the one server. Only one that is added before its first call can be replayed.</summary>
        public void Add(Server server) => Attach(server ?? throw new ArgumentNullException(nameof(server)));

        /// <summary>Records a client's own shots, and what it drew near them.</summary>
        public void Add(Client client) => Attach(client ?? throw new ArgumentNullException(nameof(client)));

        /// <summary>Says what the report calls an actor from now on.</summary>
        public void NameActor(uint actor, string name)
        {
            fixed (byte* text = Names.Terminated(name))
            {
                Check(Native.tl_recorder_name_actor(Pointer, Handle, actor, text));
            }
        }

        /// <summary>Tells the report the name of a zone or a material that no weapon names.</summary>
        public void AddName(string name)
        {
            fixed (byte* text = Names.Terminated(name))
            {
                Check(Native.tl_recorder_add_name(Pointer, Handle, text));
            }
        }

        /// <summary>Replaces one part of the level that the report draws: three corners for each triangle.</summary>
        public void SetLevel(uint part, ReadOnlySpan<TlVec3> corners)
        {
            fixed (TlVec3* first = corners)
            {
                Check(Native.tl_recorder_set_level(Pointer, Handle, part, first, (nuint)corners.Length));
            }
        }

        /// <summary>Ends the recording.</summary>
        public void Finish() => Check(Native.tl_recorder_finish(Pointer, Handle));

        /// <summary>
        /// Appends what is new, if anything, and flushes it. If this throws, dispose of the recorder: the match goes
        /// on, and the file opens up to its last whole chunk.
        /// </summary>
        public void WriteTo(Stream file)
        {
            _ = file ?? throw new ArgumentNullException(nameof(file));
            byte* bytes;
            nuint length;
            Check(Native.tl_recorder_take(Pointer, Handle, &bytes, &length));
            var rest = new ReadOnlySpan<byte>(bytes, (int)length);
            while (!rest.IsEmpty)
            {
                int count = Math.Min(rest.Length, buffer.Length);
                rest.Slice(0, count).CopyTo(buffer);
                file.Write(buffer, 0, count);
                rest = rest.Slice(count);
            }
            if (length != 0)
            {
                file.Flush();
            }
        }

        private void Attach(Part part)
        {
            if (part.Pointer != Pointer)
            {
                throw new TracerlineException(TlStatus.Handle, "the recorder is of another context");
            }
            part.Check(Native.tl_set_recorder(Pointer, part.Handle, Handle));
        }
    }
}
