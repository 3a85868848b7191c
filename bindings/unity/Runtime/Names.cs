using System;
using System.Text;

namespace Tracerline
{
    /// <summary>Materials, zones, styles and cues are numbers that follow from their names.</summary>
    public static class Names
    {
        /// <summary>The id of "&lt;field&gt;": the material of a target that stops nothing, but is met.</summary>
        public const uint Field = Native.TL_MATERIAL_FIELD;

        /// <summary>The id of a name. It allocates, so keep the result in a static field.</summary>
        public static unsafe uint Id(string name)
        {
            fixed (byte* text = Terminated(name))
            {
                return Native.tl_name(text);
            }
        }

        internal static byte[] Terminated(string name)
        {
            if (name == null)
            {
                throw new ArgumentNullException(nameof(name));
            }
            if (name.IndexOf('\0') >= 0)
            {
                throw new ArgumentException("a name cannot have a zero character in it", nameof(name));
            }
            return Encoding.UTF8.GetBytes(name + "\0");
        }
    }
}
