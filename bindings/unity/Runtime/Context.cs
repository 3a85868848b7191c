using System;
using System.Text;

namespace Tracerline
{
    /// <summary>
    /// Units and axes, the weapon table, and everything that was made with them. Use it from one thread at a time.
    /// It has no finalizer, which could free a span that is being read: dispose of it.
    /// </summary>
    public sealed unsafe class Context : IDisposable
    {
        /// <summary>Stands where an event or an effect names no actor.</summary>
        public const uint NoActor = Native.TL_NO_ACTOR;

        /// <summary>The Shooter of every shot that a weapon's children fire. Read the Owner beside it.</summary>
        public const uint Children = Native.TL_CHILDREN;

        private TlContext* pointer = Native.tl_context_create();

        /// <summary>A context in Unity's units and axes.</summary>
        public Context() : this(TlSpace.Unity)
        {
        }

        /// <summary>A context in these units and axes.</summary>
        public Context(TlSpace space)
        {
            space.size = (uint)sizeof(TlSpace);
            TlStatus status = Native.tl_set_space(pointer, &space);
            if (status != TlStatus.Ok)
            {
                var refusal = new TracerlineException(status, Message(0));
                Dispose();
                throw refusal;
            }
        }

        internal bool IsDisposed => pointer == null;

        internal TlContext* Pointer => pointer != null ? pointer : throw new ObjectDisposedException(nameof(Context));

        /// <summary>Frees it and everything that was made with it.</summary>
        public void Dispose()
        {
            TlContext* remaining = pointer;
            if (remaining != null)
            {
                Check(Native.tl_context_destroy(&remaining));
                pointer = null;
            }
        }

        /// <summary>Appends the weapons of a weapons file, also in mid-match. The file is always in metres.</summary>
        public void LoadWeapons(ReadOnlySpan<byte> file)
        {
            fixed (byte* bytes = file)
            {
                Check(Native.tl_weapons_load(Pointer, bytes, (nuint)file.Length));
            }
        }

        /// <summary>Appends the weapons in the text of a weapons file.</summary>
        public void LoadWeapons(string text) => LoadWeapons(Encoding.UTF8.GetBytes(text));

        /// <summary>The id of the definition that was last loaded under this name.</summary>
        public uint FindWeapon(string name)
        {
            uint weapon;
            fixed (byte* text = Names.Terminated(name))
            {
                Check(Native.tl_weapon_find(Pointer, text, &weapon));
            }
            return weapon;
        }

        /// <summary>How many definitions have been loaded. Every id under that is a weapon's.</summary>
        public uint WeaponCount()
        {
            uint count;
            Check(Native.tl_weapon_count(Pointer, &count));
            return count;
        }

        /// <summary>Describes a weapon.</summary>
        public TlWeapon WeaponInfo(uint weapon)
        {
            var info = new TlWeapon { size = (uint)sizeof(TlWeapon) };
            Check(Native.tl_weapon_info(Pointer, weapon, &info));
            return info;
        }

        /// <summary>
        /// Says what is in a shot's bytes, for a server with no link to check. False if they are bad.
        /// </summary>
        public bool TryReadShot(ReadOnlySpan<byte> bytes, out TlShot shot)
        {
            var read = new TlShot { size = (uint)sizeof(TlShot) };
            fixed (byte* first = bytes)
            {
                bool sound = Took(Native.tl_shot_read(Pointer, first, (nuint)bytes.Length, &read), 0);
                // The caller's bytes may move once they are unpinned.
                read.bytes = null;
                read.length = 0;
                shot = read;
                return sound;
            }
        }

        /// <summary>Says which shooter, shot and pellet an ending's bytes are about. False if they are bad.</summary>
        public bool TryReadEnding(ReadOnlySpan<byte> bytes, out TlSource source)
        {
            TlSource read = default;
            fixed (byte* first = bytes)
            {
                bool sound = Took(Native.tl_ending_read(Pointer, first, (nuint)bytes.Length, &read), 0);
                source = read;
                return sound;
            }
        }

        /// <summary>The default environment, to change and pass to a constructor.</summary>
        public TlEnvironment EnvironmentDefaults()
        {
            var environment = new TlEnvironment { size = (uint)sizeof(TlEnvironment) };
            Check(Native.tl_environment_defaults(Pointer, &environment));
            return environment;
        }

        /// <summary>The default settings of a server or a resolver.</summary>
        public TlServerSettings ServerDefaults()
        {
            var settings = new TlServerSettings { size = (uint)sizeof(TlServerSettings) };
            Check(Native.tl_server_defaults(Pointer, &settings));
            return settings;
        }

        /// <summary>The default settings of a client or a pool.</summary>
        public TlClientSettings ClientDefaults()
        {
            var settings = new TlClientSettings { size = (uint)sizeof(TlClientSettings) };
            Check(Native.tl_client_defaults(Pointer, &settings));
            return settings;
        }

        internal TlEnvironment Sized(TlEnvironment? given)
        {
            TlEnvironment environment = given ?? EnvironmentDefaults();
            environment.size = (uint)sizeof(TlEnvironment);
            return environment;
        }

        internal TlServerSettings Sized(TlServerSettings? given)
        {
            TlServerSettings settings = given ?? ServerDefaults();
            settings.size = (uint)sizeof(TlServerSettings);
            return settings;
        }

        internal TlClientSettings Sized(TlClientSettings? given)
        {
            TlClientSettings settings = given ?? ClientDefaults();
            settings.size = (uint)sizeof(TlClientSettings);
            return settings;
        }

        internal string Message(ulong handle)
        {
            byte* text = Native.tl_message(Pointer, handle);
            int length = 0;
            while (text[length] != 0)
            {
                length++;
            }
            return Encoding.UTF8.GetString(text, length);
        }

        internal void Check(TlStatus status, ulong handle = 0)
        {
            if (status != TlStatus.Ok)
            {
                throw new TracerlineException(status, Message(handle));
            }
        }

        /// <summary>For bytes from the network: a peer must not be able to cause exceptions, or garbage.</summary>
        internal bool Took(TlStatus status, ulong handle)
        {
            if (status is TlStatus.Internal or TlStatus.Busy)
            {
                Check(status, handle);
            }
            return status == TlStatus.Ok;
        }
    }
}
