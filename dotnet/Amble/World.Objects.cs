using System.Collections.Generic;
using Amble.Interop;

namespace Amble
{
    // The way from the handles in hits and events back to the C# objects.
    public sealed partial class World
    {
        internal ObjectTable<Body> Bodies { get; } = new();
        internal ObjectTable<Character> Characters { get; } = new();
        internal HashSet<SourceBinding> Sources { get; } = new();
        internal List<Body> Movers { get; } = new();

        /// <summary>Null if the handle is null or stale, or is of a host's mirror.</summary>
        public Body? Find(BodyId id) => Bodies[id.Index] is { } body && body.Id == id ? body : null;

        /// <summary>Null if the handle is null or stale.</summary>
        public Character? Find(CharacterId id) =>
            Characters[id.Index] is { } character && character.Id == id ? character : null;

        /// <summary>The body with that Key in its def, or null.</summary>
        public unsafe Body? FindBody(ulong key)
        {
            BodyId id;
            AmbleException.Check(Native.amble_world_find_body(Handle, key, &id));
            return Find(id);
        }

        /// <summary>The character with that Key in its def, or null.</summary>
        public unsafe Character? FindCharacter(ulong key)
        {
            CharacterId id;
            AmbleException.Check(Native.amble_world_find_character(Handle, key, &id));
            return Find(id);
        }

        internal void UpdateMovers()
        {
            for (int i = 0; i < Movers.Count; i++)
            {
                Movers[i].UpdateMass();
            }
        }

        private void ForgetObjects()
        {
            Bodies.ForgetAll();
            Characters.ForgetAll();
            foreach (SourceBinding source in Sources)
            {
                source.Free();
            }
            Sources.Clear();
            _modes.ForEach(mode => mode.Free());
        }
    }
}
