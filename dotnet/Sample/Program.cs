using System;
using Amble;

namespace Sample
{
    /// <summary>
    /// A player rides the ferry, walks off its side and glides down. Its client predicts all that, over a link of
    /// 100 ms that loses one packet in twenty.
    /// </summary>
    internal static class Program
    {
        private static int Main()
        {
            using Level onServer = new(), onClient = new();
            var server = new NetServer(onServer.World);
            server.AddClient(Level.Player);
            server.AddBody(Level.FerryId, onServer.Ferry, NetBodyMode.Scripted);
            server.AddCharacter(onServer.HeroOnTheNet);
            var client = new NetClient(onClient.World);
            client.AddBody(Level.FerryId, onClient.Ferry, NetBodyMode.Scripted);
            client.AddCharacter(onClient.HeroOnTheNet);

            // A game would use its sockets here.
            NetLink up = new(onClient.World, seed: 1), down = new(onServer.World, seed: 2);
            up.SetConditions(delay: 0.05, loss: 0.05);
            down.SetConditions(delay: 0.05, loss: 0.05);
            Span<byte> buffer = stackalloc byte[NetEndpoint.MaxPacket];
            double glideTime = 0;

            for (double now = 0; now < 10; now += Level.Dt)
            {
                while (up.Receive(now, buffer) is { IsEmpty: false } packet)
                {
                    server.Receive(Level.Player, packet);
                }
                onServer.Step(server.LatestTick + 1);
                server.Tick();
                down.Send(now, server.Write(Level.Player, buffer));

                while (down.Receive(now, buffer) is { IsEmpty: false } packet)
                {
                    client.Receive(packet);
                }
                for (int due = client.Advance(Level.Dt, out _); due > 0; due--)
                {
                    uint tick = client.LatestTick + 1;
                    double speed = tick is > 180 and <= 300 ? 3 : 0;
                    client.SetCommand(Level.HeroId, new Command { Move = speed * Vec3.UnitZ });
                    onClient.Step(tick);
                    client.Tick();
                    glideTime = Math.Max(glideTime, onClient.Hero.State.ModeTime);
                    up.Send(now, client.Write(buffer));
                }
            }

            Vec3 seen = client.GetView(Level.HeroId).Pose.Position;
            double gap = (seen - onServer.Hero.Position).Length;
            ulong corrections = server.GetStats(Level.Player).Corrections;
            Console.WriteLine($"The ferry carried the player {seen.X:F1} m, and it glided for {glideTime:F1} s.");
            Console.WriteLine($"The client is {gap:F3} m from the server, after {corrections} corrections.");

            // It was aboard for over 3 s, and sank for most of the deck's height.
            bool wentAsPlanned = seen.X > 3 * Level.FerrySpeed && glideTime > 0.8 * Level.DeckHeight / Glide.SinkRate;
            return wentAsPlanned && gap < 0.01 && corrections == 0 ? 0 : 1;
        }
    }
}
