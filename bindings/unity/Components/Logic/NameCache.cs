using System.Collections.Generic;

namespace Tracerline
{
    /// <summary>Names.Id with no garbage, for names in fields. Ids never change, so it may outlive play.</summary>
    internal static class NameCache
    {
        private static readonly Dictionary<string, uint> Ids = new Dictionary<string, uint>();

        /// <summary>0 for an empty name.</summary>
        public static uint Id(string name)
        {
            if (string.IsNullOrEmpty(name))
            {
                return 0;
            }
            if (!Ids.TryGetValue(name, out uint id))
            {
                Ids[name] = id = Names.Id(name);
            }
            return id;
        }
    }
}
