using System;
using Amble.Interop;

namespace Amble
{
    /// <summary>What a body starts with, or is changed to.</summary>
    public sealed partial class BodyDef
    {
        /// <summary>Required.</summary>
        public Shape? Shape { get; set; }

        /// <summary>Default null. Decides whether each character or query meets this body.</summary>
        public BodyFilter? Filter { get; set; }

        /// <summary>Default null. It gives the body's kind, mass and motion, in place of the fields here.</summary>
        public IMover? Mover { get; set; }
    }

    /// <summary>A shape placed in the world. Any body can move, carry characters and push them.</summary>
    public sealed unsafe partial class Body : WorldObject
    {
        private static readonly IntPtr s_filter = EntryPoint.Of<amble_filter_fn>(Filter);

        private BodyFilter? _filter;

        public Body(World world, BodyDef def) : base(world)
        {
            IntPtr handle = world.IdleHandle;
            Shape = Require((def ?? throw new ArgumentNullException(nameof(def))).Shape, world, "def.Shape");
            amble_body_def raw = Bind(def, Shape);
            BodyId id;
            Result result = Native.amble_body_create(handle, &raw, &id);
            Id = id;
            CheckCreation(result);
            world.Bodies[id.Index] = this;
            Shape.Retain();
            Adopt(def, raw);
        }

        /// <summary>A static body with the defaults.</summary>
        public Body(World world, Shape shape, Vec3 position = default)
            : this(world, new BodyDef { Shape = shape, Position = position }) { }

        public BodyId Id { get; }

        public Shape Shape { get; private set; }

        /// <summary>
        /// The pose now, and the velocity that characters met in the latest step. Setting it reports a move
        /// and the velocity at its end, which only a dynamic body takes from here.
        /// </summary>
        public BodyMotion Motion
        {
            get
            {
                BodyMotion motion;
                AmbleException.Check(Native.amble_body_get_motion(WorldHandle, Id, &motion));
                return motion;
            }
            set => World.Check(Native.amble_body_set_motion(IdleWorldHandle, Id, &value));
        }

        /// <summary>m; of the shape's origin.</summary>
        public Vec3 Position => Motion.Position;

        public Quat Rotation => Motion.Rotation;

        public static implicit operator BodyId(Body? body) => body?.Id ?? default;

        /// <summary>Says where it has travelled to. The next step carries and pushes characters on the way.</summary>
        public void Move(Vec3 position, Quat? rotation = null) =>
            World.Check(Native.amble_body_move(IdleWorldHandle, Id, position, rotation ?? Rotation));

        /// <inheritdoc cref="Native.amble_body_teleport"/>
        public void Teleport(Vec3 position, Quat? rotation = null) =>
            World.Check(Native.amble_body_teleport(IdleWorldHandle, Id, position, rotation ?? Rotation));

        /// <inheritdoc cref="Native.amble_body_set_velocity"/>
        public void SetVelocity(Vec3 linear, Vec3 angular = default) =>
            World.Check(Native.amble_body_set_velocity(IdleWorldHandle, Id, linear, angular));

        /// <summary>Its def as it is now, in a new object or in the one that is given.</summary>
        public BodyDef GetDef(BodyDef? into = null)
        {
            into ??= new BodyDef();
            into.Raw = ReadRawDef();
            (into.Shape, into.Filter, into.Mover) = (Shape, _filter, Mover);
            return into;
        }

        /// <summary>The pose and velocities are ignored.</summary>
        public void SetDef(BodyDef def)
        {
            IntPtr handle = IdleWorldHandle;
            _ = def ?? throw new ArgumentNullException(nameof(def));
            Shape shape = def.Shape == Shape ? Shape : Require(def.Shape, World, "def.Shape");
            amble_body_def raw = Bind(def, shape);
            World.Check(Native.amble_body_set_def(handle, Id, &raw));
            shape.Retain();
            Shape.Release();
            Shape = shape;
            Adopt(def, raw);
        }

        internal override void Forget()
        {
            base.Forget();
            World.Bodies[Id.Index] = null;
            SetMover(null);
            Shape.Release();
        }

        private protected override Result Destroy(IntPtr world) => Native.amble_body_destroy(world, Id);

        private amble_body_def ReadRawDef()
        {
            amble_body_def raw;
            AmbleException.Check(Native.amble_body_get_def(WorldHandle, Id, &raw, (nuint)sizeof(amble_body_def)));
            return raw;
        }

        private amble_body_def Bind(BodyDef def, Shape shape)
        {
            amble_body_def raw = def.Raw;
            raw.Shape = shape.Id;
            raw.Filter = def.Filter == null ? IntPtr.Zero : s_filter;
            BindMover(def.Mover, ref raw);
            raw.Context = def.Filter == null && def.Mover == null ? null : Context;
            return raw;
        }

        private void Adopt(BodyDef def, in amble_body_def raw)
        {
            _filter = def.Filter;
            SetMover(def.Mover);
            _mass = MassProperties.Of(raw);
        }

        [MonoPInvokeCallback(typeof(amble_filter_fn))]
        private static uint Filter(void* context, FilterQuery* query)
        {
            Body body = Callback.Target<Body>(context);
            return body._filter == null ? 1 : body.World.RunFilter(body._filter, query);
        }
    }
}
