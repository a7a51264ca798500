using System;
using Amble.Interop;

namespace Amble
{
    /// <summary>
    /// Answers a <see cref="Host"/>'s questions about one physics engine. An object is any number that the
    /// adapter chooses, and positions are the engine's own. No method may call the host.
    /// </summary>
    public interface IAdapter
    {
        /// <summary>Before each round of searches.</summary>
        void Prepare() { }

        /// <summary>Offers at least the objects that touch the bounds. With no stand-in, all collide.</summary>
        void Find(ulong? standIn, Bounds bounds, Finder finder);

        /// <summary>The state arrives holding the defaults.</summary>
        void Read(ulong item, uint part, ref ObjectState state);

        /// <summary>What the engine does not know about an object. The traits arrive holding the defaults.</summary>
        void ReadTraits(ulong item, ref HostTraits traits) { }

        /// <summary>Called when an object comes near, and when its ShapeStamp changes.</summary>
        void Build(ulong item, uint part, Builder builder);

        /// <summary>Wakes a dynamic object, moves it by the shift, and applies the impulse at the point.</summary>
        void Push(ulong item, in Impulse impulse);

        /// <summary>
        /// A capsule along Y, centred on its pose, that no solver reacts to. Its height includes the caps.
        /// </summary>
        ulong CreateStandIn(Pose pose, double radius, double height);

        /// <summary>Called in each tick. The size may have changed.</summary>
        void PlaceStandIn(ulong standIn, Pose pose, double radius, double height);

        /// <summary>
        /// Makes it a cylinder along Y, a box two radii square or a capsule again, and PlaceStandIn follows
        /// with the size. Returns the stand-in, or a new object that has taken its place.
        /// </summary>
        ulong ReshapeStandIn(ulong standIn, CharacterShape shape) => standIn;

        void DestroyStandIn(ulong standIn);
    }

    /// <summary>
    /// An adapter that can also list what is awake. The host then mirrors less in a tick and the rest on
    /// demand, so Prepare, Find, Read and Build may also run in a query on the world.
    /// </summary>
    public interface IOnDemandAdapter : IAdapter
    {
        /// <summary>Gives AddMoving at least the objects that are awake and touch any of the boxes.</summary>
        void FindMoving(ReadOnlySpan<Bounds> boxes, Finder finder);
    }

    /// <summary>Takes the objects that a search finds.</summary>
    public readonly unsafe ref struct Finder
    {
        /// <summary>In place of a part: the object with all its shapes.</summary>
        public const uint WholeObject = Native.AMBLE_WHOLE_OBJECT;

        private readonly IntPtr _handle;

        internal Finder(IntPtr handle) => _handle = handle;

        private IntPtr Handle =>
            _handle != IntPtr.Zero ? _handle : throw new InvalidOperationException("Only a host makes a Finder.");

        /// <inheritdoc cref="Native.amble_finder_add"/>
        public void Add(ulong item, ulong order, bool collides = true, uint part = WholeObject) =>
            Native.amble_finder_add(Handle, item, part, order, collides ? 1u : 0u);

        /// <inheritdoc cref="Native.amble_finder_add_fixed"/>
        public void AddFixed(ulong item, ulong order, ulong stamp, bool collides = true, uint part = WholeObject) =>
            Native.amble_finder_add_fixed(Handle, item, part, order, collides ? 1u : 0u, stamp);

        /// <inheritdoc cref="Native.amble_finder_add_moving"/>
        public void AddMoving(ulong item, Bounds bounds, double speed) =>
            Native.amble_finder_add_moving(Handle, item, &bounds, speed);
    }

    public partial struct ObjectState
    {
        /// <summary>Folds a value that Build reads into the ShapeStamp. Its type must have no padding.</summary>
        public unsafe void AddToStamp<T>(T value) where T : unmanaged =>
            ShapeStamp = Native.amble_stamp_add(ShapeStamp, &value, (nuint)sizeof(T));
    }
}
