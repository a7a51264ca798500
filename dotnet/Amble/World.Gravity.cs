using System;
using Amble.Interop;

namespace Amble
{
    /// <summary>Returns the acceleration in m/s^2 at a position.</summary>
    public delegate Vec3 GravityField(CharacterId character, Vec3 position);

    public sealed unsafe partial class World
    {
        private static readonly IntPtr s_sampleGravity = EntryPoint.Of<amble_gravity_fn>(SampleGravity);

        private GravityField? _gravityField;

        /// <summary>In m/s^2. This, SetPointGravity and SetGravityField replace one another.</summary>
        public void SetGravity(Vec3 acceleration) => Check(Native.amble_world_set_gravity(IdleHandle, acceleration));

        public void SetPointGravity(Vec3 center, double strength) =>
            Check(Native.amble_world_set_point_gravity(IdleHandle, center, strength));

        public void SetGravityField(GravityField field)
        {
            _ = field ?? throw new ArgumentNullException(nameof(field));
            Check(Native.amble_world_set_gravity_field(IdleHandle, s_sampleGravity, Context));
            _gravityField = field;
        }

        /// <inheritdoc cref="Native.amble_world_set_material_grip"/>
        public void SetMaterialGrip(uint material, double grip) =>
            Check(Native.amble_world_set_material_grip(IdleHandle, material, grip));

        [MonoPInvokeCallback(typeof(amble_gravity_fn))]
        private static Vec3 SampleGravity(void* context, CharacterId character, Vec3 position)
        {
            World world = Callback.Target<World>(context);
            using var callback = new Callback(world);
            try
            {
                return world._gravityField!(character, position);
            }
            catch (Exception error)
            {
                Callback.Fail(error);
                return Vec3.Zero;
            }
        }
    }
}
