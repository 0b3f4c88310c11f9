// Makes the calls that support/runtimes.py writes, one to a line: who|method|argument|...
using System;
using System.Collections.Generic;
using System.Globalization;
using System.Linq;

public static class Driver
{
    static double Number(string word) => double.Parse(word, CultureInfo.InvariantCulture);

    static string Cell(object value) => Convert.ToDouble(value).ToString("G17", CultureInfo.InvariantCulture);

    static object Read(Type type, string word)
    {
        if (type == typeof(string)) return word;
        if (type == typeof(double)) return Number(word);
        if (type == typeof(bool)) return Math.Abs(Number(word)) > 0;
        if (type == typeof(bool[])) return word == "" ? null : word.Select(x => x == '1').ToArray();
        if (type == typeof(double[])) return word == "" ? null : word.Split(' ').Select(Number).ToArray();
        if (type.IsEnum) return Enum.ToObject(type, (int)Number(word));
        return Take(type, new Queue<string>(word.Split(' ')));
    }

    static object Take(Type type, Queue<string> cells)
    {
        if (type.IsPrimitive || type.IsEnum) return Read(type, cells.Dequeue());
        if (type.IsInterface)
        {
            var item = type.GetGenericArguments()[0];
            var items = Array.CreateInstance(item, (int)Number(cells.Dequeue()));
            for (var at = 0; at < items.Length; at++) items.SetValue(Take(item, cells), at);
            return items;
        }
        var record = Activator.CreateInstance(type);
        foreach (var field in type.GetFields()) field.SetValue(record, Take(field.FieldType, cells));
        return record;
    }

    public static void Main()
    {
        var type = typeof(Driver).Assembly.GetTypes().Single(t => t.GetMethod("Decide") != null);
        var npcs = new[] { Activator.CreateInstance(type), Activator.CreateInstance(type) };
        for (string line; (line = Console.ReadLine()) != null;)
        {
            var words = (line + "|").Split('|');
            var who = int.Parse(words[0]);
            if (words[1] == "turn")
            {
                var knobs = type.GetField("Params").GetValue(npcs[who]);
                knobs.GetType().GetField(words[2]).SetValue(knobs, Number(words[3]));
                type.GetField("Params").SetValue(npcs[who], knobs);
                continue;
            }
            if (words[1] == "take_over")
            {
                var saved = type.GetMethod("Snapshot").Invoke(npcs[1 - who], new object[1]);
                type.GetMethod("Resume").Invoke(npcs[who], new[] { saved });
                continue;
            }
            var name = words[1].Split('_').Select(x => char.ToUpper(x[0]) + x.Substring(1));
            var method = type.GetMethod(string.Concat(name));
            var at = 2;
            var arguments = method.GetParameters().Select(p => p.ParameterType).Select(
                t => t == type ? npcs[1 - who] : Read(t.IsByRef ? t.GetElementType() : t, words[at++]));
            object result;
            try { result = method.Invoke(npcs[who], arguments.ToArray()); }
            catch (Exception error) when (error.InnerException is FormatException)
            {
                result = error.InnerException.Message;
            }
            if (result is double[]) result = string.Join(" ", ((double[])result).Select(x => Cell(x)));
            if (result is string) Console.WriteLine("text " + $"{result}".Replace('\n', '|'));
            else if (result is Enum || result is double || result is int || result is bool) Console.WriteLine(Cell(result));
            else if (result != null) Console.WriteLine(string.Join(" ",
                result.GetType().GetFields().Select(field => Cell(field.GetValue(result)))));
        }
    }
}
