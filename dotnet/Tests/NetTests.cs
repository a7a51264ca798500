using System;
using System.Collections.Generic;
using static Amble.Tests.Session;

namespace Amble.Tests
{
    internal sealed class NetTests : Fixture
    {
        [Test]
        public static void AClientPredictsWhatTheServerDoes()
        {
            using var session = new Session();
            session.Play(2);
            ulong corrections = session.Server.GetStats(Player).Corrections;
            session.Hold(Walk(3), ticks: 60);
            Expect.Near(session.ClientHero.Position.X, 3);
            Expect.True(session.ServerHero.Position.X < 3 - 0.05 * 3);
            session.Play(1);
            Expect.Near(session.ServerHero.Position.X, 3);
            Expect.Equal(session.Server.GetStats(Player).Corrections, corrections);
            NetView view = session.Client.GetView(HeroId);
            Expect.Equal((view.Owned, view.Mode), (true, NetMode.Predict));
            Expect.Near(view.Pose.Position, new Vec3(3, Skin, 0));
            Expect.Near(session.Client.Stats.RoundTrip, 0.1, 2 * Dt);
            Expect.True(session.Client.LatestTick > session.Server.LatestTick);
        }

        [Test]
        public static void CallbacksHearOfTicksCorrectionsAndDistances()
        {
            var ticked = new HashSet<Character>();
            var reasons = new List<NetReason>();
            double distance = 0;
            using var session = new Session(new NetDef
            {
                RelevanceRadius = 50,
                BeforeTick = (id, character, _) => ticked.Add(character),
                OnCorrection = (id, reason, _) => reasons.Add(reason),
                Priority = (client, id, metres) => (distance = metres) > 20 ? 0 : 1,
            });
            session.Play(2);
            Expect.True(ticked.Contains(session.ServerHero) && ticked.Contains(session.ClientHero));
            Expect.Near(distance, 10);
            while (session.Client.TryTakeChange(out _)) { }
            reasons.Clear();
            session.Server.Teleport(HeroId, new Vec3(0, Skin, -15));
            session.Play(2);
            Expect.Near(session.ClientHero.Position.Z, -15);
            Expect.True(reasons.Contains(NetReason.Touched));
            Expect.True(session.Client.TryTakeChange(out NetChange change));
            Expect.Equal((change.Id, change.Entered), (BystanderId, false));
        }

        [Test]
        public static void ItsCallbacksMayThrow()
        {
            NetDef[] defs =
            {
                new() { BeforeTick = (_, _, _) => throw new GameException() },
                new() { OnCorrection = (_, _, _) => throw new GameException() },
                new() { RelevanceRadius = 50, Priority = (_, _, _) => throw new GameException() },
            };
            foreach (NetDef def in defs)
            {
                using var session = new Session(def);
                Expect.Throws<GameException>(() =>
                {
                    session.Play(1);
                    session.Server.Push(HeroId, Vec3.UnitX);
                    session.Play(1);
                });
            }
        }

        [Test]
        public static void ABadPacketIsAResultAndNoException()
        {
            using var session = new Session();
            Expect.Equal(session.Server.Receive(Player, default), Result.CorruptData);
            Expect.Equal(session.Client.Receive(default), Result.CorruptData);
            Expect.Equal(session.Server.GetStats(Player).PacketsMalformed, 1ul);
            Expect.Refused(Result.ValueOutOfRange, "TickRate", () => _ = new NetServer(session.Server.World, new NetDef { TickRate = 0 }));
            // These name no field, and must not be given that one.
            Expect.Refused(Result.BufferTooSmall, "", () => session.Server.Write(Player, new byte[8]));
            Expect.Refused(Result.ValueOutOfRange, "", () => new NetLink(session.Server.World).SetConditions(-1));
            Expect.Throws<ArgumentException>(
                () => session.Server.AddCharacter(new NetCharacterDef { Id = 5, Character = session.ClientHero }));
        }

        [Test]
        public static void BodiesAreReplicatedAndShotsRewound()
        {
            static Body AddLift(World world) =>
                new(world, new BodyDef { Shape = Shape.Sphere(world, 1), Kind = BodyKind.Kinematic, Position = new Vec3(30, 5, 0) });

            using var session = new Session(new NetDef { MaxRewind = 0.5 });
            Body lift = AddLift(session.Server.World);
            session.Server.AddBody(1, lift, NetBodyMode.Replicated);
            session.Client.AddBody(1, AddLift(session.Client.World), NetBodyMode.Replicated);
            lift.SetVelocity(Vec3.UnitY);
            session.Play(2);
            NetMoment moment = session.Client.GetMoment();
            Expect.Near(session.Client.GetBodyView(1).Position.Y, 5 + moment.Tick * Dt, 0.01);
            moment = session.Client.AimRay(Vec3.UnitY, new Vec3(0, 0, 20));
            Expect.Equal(moment.Target, BystanderId);
            Expect.True(session.Server.CastRay(Player, moment, Vec3.UnitY, new Vec3(0, 0, 20), out NetHit hit));
            Expect.Equal(hit.Id, BystanderId);
            Expect.Near(hit.Distance, 10 - Radius);
        }

        [Test]
        public static void TheGameStepsACrateThatItsPlayerIsNear()
        {
            static Body AddCrate(World world) =>
                new Puck { Position = new Vec3(1.5, 0.5, 0), Mass = 20 }.AddTo(world, new Vec3(1, 1, 1));

            using var session = new Session(new NetDef { StepBodies = (_, bodies) => bodies[0].Motion.Position.Y = 0.75 });
            session.Server.AddBody(1, AddCrate(session.Server.World), NetBodyMode.Replicated);
            session.Client.AddBody(1, AddCrate(session.Client.World), NetBodyMode.Replicated);
            session.Play(2);
            Expect.Near(session.Client.GetBodyView(1).Position.Y, 0.75, 0.01);
        }

        [Test]
        public static void AClientThatFollowsTheServerHearsOfJumps()
        {
            using var session = new Session();
            session.Server.SetAuthority(HeroId, Player, NetMode.FollowServer);
            session.Play(2);
            while (session.Client.TryTakeEvent(out _)) { }
            session.Hold(new Command { Jump = true }, ticks: 1);
            session.Play(0.5);
            Expect.True(session.Client.TryTakeEvent(out NetEvent happened));
            Expect.Equal((happened.Id, happened.Type), (HeroId, EventType.Jumped));
        }

        [Test]
        public static void AllPacketsAreWrittenAtOnce()
        {
            using var session = new Session(new NetDef { MaxClients = 2 });
            (byte[] packets, uint[] sizes) = (new byte[2 * NetEndpoint.MaxPacket], new uint[2]);
            session.Server.Tick();
            session.Server.WriteAll(packets, sizes);
            Expect.Equal(session.Client.Receive(packets.AsSpan(0, (int)sizes[0])), Result.Ok);
            Expect.Equal(sizes[1], 0u);
        }

        [Test]
        public void ACharacterIsHandedToAnotherServer()
        {
            using var session = new Session();
            session.Play(1);
            session.Hold(Walk(3), ticks: 60);
            session.Play(1);
            var next = new NetServer(World, new NetDef { StartTick = session.Server.LatestTick });
            Character hero = AddHeroOnFloor();
            next.AddClient(Player);
            next.AddCharacter(new NetCharacterDef { Id = HeroId, Character = hero, Owner = Player });
            next.ImportCharacter(HeroId, session.Server.ExportCharacter(HeroId, new byte[NetEndpoint.MaxPacket]));
            Expect.Near(hero.Position.X, 3);
        }

        [Test]
        public static void ATickMakesNoGarbage()
        {
            using var session = new Session(new NetDef { BeforeTick = (_, _, _) => { } });
            session.Steer = () => session.Client.SetCommand(HeroId, Walk(1));
            Expect.NoGarbage(() =>
            {
                session.Play(Dt);
                session.Client.GetView(HeroId);
                session.Server.Receive(Player, default);
            });
        }
    }
}
