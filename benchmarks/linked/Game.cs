// As game.py with `bare`.
using System.Collections.Generic;
using System.IO;
using System.Reflection;

public static class Game
{
    const int Steps = 2000;

    public static void Main()
    {
        var npc = new FighterBrain();
        var state = new FighterState { MyHp = 310.5, OppX = 480.25, OppStance = FighterOppStance.Stand };
        var link = typeof(FighterBrain).GetNestedType("NpcsmithLink", BindingFlags.NonPublic);
        byte[] answer = new byte[8], line = { 10 };
        while (true)
        {
            int seed = npc.NextGame(), punches = 0;
            for (var step = 0; step < Steps; step++)
            {
                state.MyX = (seed + step) / 7.0 % 900;
                if (npc.Decide(in state) == FighterAction.Punch) punches++;
            }
            npc.EndGame(new Dictionary<string, double> { ["punches"] = punches });
            var connection = (Stream)link.GetField("connection", BindingFlags.NonPublic | BindingFlags.Static).GetValue(null);
            for (var step = 0; step < Steps; step++)
            {
                connection.Read(answer, 0, 8);
                connection.Write(line, 0, 1);
            }
            connection.Read(answer, 0, 8);
        }
    }
}
