using System;

namespace Amble.Tests
{
    /// <summary>A server and one client, 50 ms apart each way. The client owns the hero and sees a bystander.</summary>
    internal sealed class Session : IDisposable
    {
        public const uint Player = 1, HeroId = 10, BystanderId = 11;

        private readonly byte[] _buffer = new byte[NetEndpoint.MaxPacket];
        private readonly NetLink _up, _down;
        private double _now;

        public Session(NetDef? def = null, Action<CharacterDef>? prepare = null)
        {
            Server = new NetServer(new World(), def);
            Client = new NetClient(new World(), def);
            Server.AddClient(Player);
            ServerHero = Populate(Server.World, Server.AddCharacter, prepare);
            ClientHero = Populate(Client.World, Client.AddCharacter, prepare);
            (_up, _down) = (new NetLink(Client.World, seed: 1), new NetLink(Server.World, seed: 2));
            _up.SetConditions(0.05);
            _down.SetConditions(0.05);
        }

        public NetServer Server { get; }
        public NetClient Client { get; }
        public Character ServerHero { get; }
        public Character ClientHero { get; }

        /// <summary>Runs before each of the client's ticks.</summary>
        public Action? Steer { get; set; }

        public void Play(double seconds)
        {
            for (int tick = 0; tick < Math.Round(seconds / Fixture.Dt); tick++)
            {
                _now += Fixture.Dt;
                TickServer();
                TickClient();
            }
        }

        /// <summary>Until the client has run that many ticks.</summary>
        public void Hold(Command command, int ticks)
        {
            Steer = () => Client.SetCommand(HeroId, ticks-- > 0 ? command : default);
            while (ticks >= 0)
            {
                Play(Fixture.Dt);
            }
        }

        public void Dispose()
        {
            Server.World.Dispose();
            Client.World.Dispose();
        }

        private static Character Populate(World world, Action<NetCharacterDef> add, Action<CharacterDef>? prepare)
        {
            Fixture.AddFloor(world);
            CharacterDef def = Fixture.Instant();
            prepare?.Invoke(def);
            var hero = new Character(world, def);
            add(new NetCharacterDef { Id = HeroId, Character = hero, Owner = Player });
            add(new NetCharacterDef { Id = BystanderId, Character = new Character(world, Fixture.Instant(z: 10)) });
            return hero;
        }

        private void TickServer()
        {
            while (_up.Receive(_now, _buffer) is { IsEmpty: false } packet)
            {
                Server.Receive(Player, packet);
            }
            Server.World.Step(Fixture.Dt);
            Server.Tick();
            _down.Send(_now, Server.Write(Player, _buffer));
        }

        private void TickClient()
        {
            while (_down.Receive(_now, _buffer) is { IsEmpty: false } packet)
            {
                Client.Receive(packet);
            }
            for (int due = Client.Advance(Fixture.Dt, out _); due > 0; due--)
            {
                Steer?.Invoke();
                Client.World.Step(Fixture.Dt);
                Client.Tick();
                _up.Send(_now, Client.Write(_buffer));
            }
        }
    }
}
