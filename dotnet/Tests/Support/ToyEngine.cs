using System;
using System.Collections.Generic;

namespace Amble.Tests
{
    /// <summary>A box, a mesh, or anything else that a test builds. None turns.</summary>
    internal sealed class Collider : IGeometrySource
    {
        public delegate void Recipe(Builder builder);

        public Vec3 Position { get; set; }
        public Vec3 Velocity { get; set; }
        /// <summary>Of the box, or of a box that holds the rest.</summary>
        public Vec3 Size { get; set; }
        /// <summary>0 if the engine does not simulate it.</summary>
        public double Mass { get; set; }
        public Vec3[]? Triangles { get; set; }
        public Recipe? Custom { get; set; }
        public uint Material { get; set; }
        public bool PassesCharacters { get; set; }
        public bool IsStandIn { get; set; }

        public bool Touches(Bounds box)
        {
            Vec3 min = Position - Size / 2, max = Position + Size / 2;
            return min.X <= box.Max.X && min.Y <= box.Max.Y && min.Z <= box.Max.Z &&
                   max.X >= box.Min.X && max.Y >= box.Min.Y && max.Z >= box.Min.Z;
        }

        public void Emit(Bounds bounds, Sink sink)
        {
            for (uint i = 0; i < Triangles!.Length / 3; i++)
            {
                sink.AddTriangle(i, Triangles[3 * i], Triangles[3 * i + 1], Triangles[3 * i + 2]);
            }
        }
    }

    /// <summary>An engine without gravity or contacts, and its adapter.</summary>
    internal class ToyEngine : IAdapter
    {
        private ulong _lastHandle;

        public Dictionary<ulong, Collider> Colliders { get; } = new();

        /// <summary>The name of a method that throws.</summary>
        public string? Failing { get; set; }

        public ulong Add(Collider collider)
        {
            Colliders[++_lastHandle] = collider;
            return _lastHandle;
        }

        public void Step(double dt)
        {
            foreach (Collider collider in Colliders.Values)
            {
                collider.Position += collider.Velocity * dt;
            }
        }

        public void Prepare() => Enter(nameof(Prepare));

        public void Find(ulong? standIn, Bounds bounds, Finder finder)
        {
            Enter(nameof(Find));
            foreach ((ulong handle, Collider collider) in Colliders)
            {
                if (collider.Touches(bounds))
                {
                    Offer(finder, handle, collider, collides: standIn == null || !collider.PassesCharacters);
                }
            }
        }

        public void Read(ulong item, uint part, ref ObjectState state)
        {
            Enter(nameof(Read));
            Collider collider = Colliders[item];
            state.Motion.Position = collider.Position;
            state.Motion.LinearVelocity = collider.Velocity;
            state.Dynamic = collider.Mass > 0;
            state.Mass = collider.Mass;
            state.AddToStamp(collider.Size);
        }

        public void ReadTraits(ulong item, ref HostTraits traits)
        {
            Enter(nameof(ReadTraits));
            traits.Material = Colliders[item].Material;
        }

        public void Build(ulong item, uint part, Builder builder)
        {
            Enter(nameof(Build));
            Collider collider = Colliders[item];
            if (collider.Custom != null)
            {
                collider.Custom(builder);
            }
            else if (collider.Triangles != null)
            {
                builder.AddSource(Pose.Identity, collider, new Bounds(collider.Size / -2, collider.Size / 2));
            }
            else
            {
                builder.AddBox(Pose.Identity, collider.Size);
            }
        }

        public void Push(ulong item, in Impulse impulse)
        {
            Enter(nameof(Push));
            Collider collider = Colliders[item];
            collider.Velocity += impulse.Value / collider.Mass;
            collider.Position += impulse.Shift;
        }

        public ulong CreateStandIn(Pose pose, double radius, double height)
        {
            Enter(nameof(CreateStandIn));
            return Add(new Collider { IsStandIn = true, Position = pose.Position, Size = SizeOf(radius, height) });
        }

        public void PlaceStandIn(ulong standIn, Pose pose, double radius, double height)
        {
            Enter(nameof(PlaceStandIn));
            Colliders[standIn].Position = pose.Position;
            Colliders[standIn].Size = SizeOf(radius, height);
        }

        public void DestroyStandIn(ulong standIn)
        {
            Enter(nameof(DestroyStandIn));
            Colliders.Remove(standIn);
        }

        protected virtual void Offer(Finder finder, ulong handle, Collider collider, bool collides) =>
            finder.Add(handle, order: handle, collides);

        private static Vec3 SizeOf(double radius, double height) => new(2 * radius, height, 2 * radius);

        private void Enter(string method)
        {
            if (method == Failing)
            {
                throw new GameException();
            }
        }
    }

    /// <summary>The same, which also says what moves and what is fixed.</summary>
    internal sealed class OnDemandToyEngine : ToyEngine, IOnDemandAdapter
    {
        public void FindMoving(ReadOnlySpan<Bounds> boxes, Finder finder)
        {
            foreach ((ulong handle, Collider collider) in Colliders)
            {
                if (collider.Velocity != Vec3.Zero)
                {
                    var box = new Bounds(collider.Position - collider.Size / 2, collider.Position + collider.Size / 2);
                    finder.AddMoving(handle, box, collider.Velocity.Length);
                }
            }
        }

        protected override void Offer(Finder finder, ulong handle, Collider collider, bool collides)
        {
            if (collider.Velocity == Vec3.Zero && collider.Mass == 0)
            {
                finder.AddFixed(handle, order: handle, stamp: (ulong)collider.Position.GetHashCode(), collides);
            }
            else
            {
                base.Offer(finder, handle, collider, collides);
            }
        }
    }
}
